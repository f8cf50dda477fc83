import { FramewellError } from '../../codec/errors.js';
import { holdLock } from '../../codec/write/recording.js';
import type { StoredTake } from '../../codec/write/store/take-folder.js';
import { isOnItsWay, type Library, type VideoRecord } from '../../runtime/library/library.js';
import { recoverTakes } from '../../runtime/record/recover-takes.js';
import { download } from '../foundation/download.js';
import type { Choices } from './choices.js';

/** A download never says that it has finished, so its file is kept for this many seconds. */
const KEPT_AFTER_DOWNLOAD = 24 * 3600;
const POLL_MS = 1000;
const LOCKS = 'framewell-recorder/';

export type DeliveryState =
  'found' | 'uploading' | 'converting' | 'failed' | 'saved' | 'downloaded' | 'unconverted';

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

  /** Lists the takes from earlier that no recorder, in any tab, is dealing with. */
  async findUnfinished(): Promise<void> {
    const takes = await recoverTakes();
    const { held = [] } = await navigator.locks.query();
    const taken = (id: string): boolean =>
      held.some(({ name }) => name === LOCKS + id) || this.list.some(({ take }) => take.id === id);
    for (const take of takes) {
      if (!taken(take.id)) this.list.push({ take, state: 'found', progress: 0, notes: [] });
    }
    this.#destination.changed();
  }

  add(take: StoredTake, notes: string[], choices: Choices): Promise<void> {
    const delivery: Delivery = { take, state: 'found', progress: 0, notes };
    this.list = [...this.list.filter((other) => other.take.id !== take.id), delivery];
    return this.deliver(delivery, choices);
  }

  /** To the library, or without one as a download. */
  async deliver(delivery: Delivery, choices: Choices): Promise<void> {
    const library = this.#destination.library();
    if (!library) return this.download(delivery);
    const { take } = delivery;
    this.#update(delivery, { state: 'uploading', progress: 0, error: undefined });
    const unlock = await holdLock(LOCKS + take.id);
    try {
      const onProgress = (progress: number): void => this.#update(delivery, { progress });
      const video = await library.add(take.file, { convert: choices.convert, onProgress });
      await take.discard();
      void this.#follow(delivery, library, video, choices);
    } catch (error) {
      this.#update(delivery, { state: 'failed', error: error as FramewellError });
    } finally {
      unlock();
    }
  }

  async download(delivery: Delivery): Promise<void> {
    const { file, discard } = delivery.take;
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

  #update(delivery: Delivery, changes: Partial<Delivery>): void {
    Object.assign(delivery, changes);
    this.#destination.changed();
  }
}
