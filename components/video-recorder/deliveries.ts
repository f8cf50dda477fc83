import { FramewellError } from '../../codec/errors.js';
import type { StoredTake } from '../../codec/write/store/take-folder.js';
import { isOnItsWay } from '../../codec/video-record.js';
import type { Library, VideoRecord } from '../../runtime/library/library.js';
import { abandonedTakes } from '../../runtime/record/recover-takes.js';
import { download } from '../foundation/download.js';
import type { Choices } from './choices.js';

/** A download never says that it has finished, so its file is kept for this many seconds. */
const KEPT_AFTER_DOWNLOAD = 24 * 3600;
const POLL_MS = 1000;

export type DeliveryState =
  'found' | 'uploading' | 'converting' | 'failed' | 'saved' | 'downloaded' | 'unconverted' | 'gone';

export interface Delivery {
  readonly take: StoredTake;
  state: DeliveryState;
  progress: number;
  error?: FramewellError;
  /** What the user should know about the take itself. */
  readonly notes: string[];
}

export interface Destination {
  library(): Library | undefined;
  choices(): Choices;
  changed(): void;
  /** A take has become a video that is ready. */
  ready(video: VideoRecord): void;
}

/** Takes on their way to the user. One is discarded only once it is safe elsewhere. */
export class Deliveries {
  list: Delivery[] = [];
  readonly #destination: Destination;

  constructor(destination: Destination) {
    this.#destination = destination;
  }

  async findUnfinished(): Promise<void> {
    for (const take of await abandonedTakes()) this.add(take, []);
  }

  /** Lists a take, for the user or the caller to decide about. */
  add(take: StoredTake, notes: string[]): Delivery {
    const delivery: Delivery = { take, state: 'found', progress: 0, notes };
    this.list.push(delivery);
    this.#destination.changed();
    return delivery;
  }

  /** To the library, or without one as a download. */
  async deliver(delivery: Delivery): Promise<void> {
    const [library, choices] = [this.#destination.library(), this.#destination.choices()];
    if (!library) return this.download(delivery);
    if (!(await this.#isThere(delivery))) return;
    const { take } = delivery;
    this.#update(delivery, { state: 'uploading', progress: 0, error: undefined });
    try {
      const onProgress = (progress: number): void => this.#update(delivery, { progress });
      const video = await library.add(take.file, { convert: choices.convert, onProgress });
      // It is safe now, even if it stays stored and is offered again.
      await take.discard().catch(() => {});
      void this.#follow(delivery, library, video, choices);
    } catch (error) {
      this.#update(delivery, { state: 'failed', error: error as FramewellError });
    }
  }

  async download(delivery: Delivery): Promise<void> {
    const { file, discard } = delivery.take;
    if (!(await this.#isThere(delivery))) return;
    await download({ source: file, name: file.name }, file.name);
    this.#update(delivery, { state: 'downloaded', error: undefined });
    // On a full disk this cannot be noted, and the take is offered again.
    await discard({ after: KEPT_AFTER_DOWNLOAD }).catch(() => {});
  }

  async discard(delivery: Delivery): Promise<void> {
    await delivery.take.discard();
    this.dismiss(delivery);
  }

  dismiss(delivery: Delivery): void {
    this.list = this.list.filter((other) => other !== delivery);
    this.#destination.changed();
  }

  async #follow(
    delivery: Delivery,
    library: Library,
    video: VideoRecord,
    choices: Choices,
  ): Promise<void> {
    while (isOnItsWay(video)) {
      this.#update(delivery, { state: 'converting', progress: video.progress });
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const known = video;
      // A server that is away goes on converting when it is back.
      video = await library
        .get(video.id)
        .catch(({ code, message }: FramewellError) =>
          code === 'network' ? known : { ...known, state: 'failed', error: message },
        );
    }
    const error =
      video.state === 'failed'
        ? new FramewellError('conversion-failed', video.error ?? '')
        : undefined;
    this.#update(delivery, { state: error ? 'unconverted' : 'saved', error });
    if (video.state === 'ready' && choices.convert && choices.import)
      this.#destination.ready(video);
  }

  /** Another recorder, perhaps in another tab, may have offered the same take. */
  async #isThere(delivery: Delivery): Promise<boolean> {
    const there = await delivery.take.file
      .slice(0, 1)
      .arrayBuffer()
      .then(Boolean, () => false);
    if (!there) this.#update(delivery, { state: 'gone' });
    return there;
  }

  #update(delivery: Delivery, changes: Partial<Delivery>): void {
    Object.assign(delivery, changes);
    this.#destination.changed();
  }
}
