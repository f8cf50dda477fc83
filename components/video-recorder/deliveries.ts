import { FramewellError } from '../../core/errors.js';
import type { VideoRecord } from '../../core/video-record.js';
import {
  announceLibraryChange,
  followConversion,
  holdTake,
  listTakes,
  releaseTake,
} from '../../runtime/index.js';
import type { Library, StoredTake, UnfinishedTake } from '../../runtime/index.js';
import { download } from '../foundation/download.js';
import type { Choices } from './choices.js';

/** A download never says whether it was saved, so its file is kept for this many seconds. */
const KEPT_AFTER_DOWNLOAD = 24 * 3600;

export type DeliveryState =
  | 'found'
  | 'unfinished'
  | 'uploading'
  | 'cancelled'
  | 'failed'
  | 'converting'
  | 'saved'
  | 'unconverted'
  | 'downloaded'
  | 'kept'
  | 'held'
  | 'gone';

export interface Delivery {
  /** A `StoredTake`, with a file, in every state but `unfinished`. */
  readonly take: StoredTake | UnfinishedTake;
  state: DeliveryState;
  progress: number;
  error?: FramewellError;
  /** When a take that was downloaded will be removed. */
  expires?: Date;
  /** Warnings about the take itself, such as missed frames. */
  readonly notes: string[];
}

export interface Destination {
  library(): Library | undefined;
  choices(): Choices;
  isInPage(): boolean;
  changed(): void;
  /** A take has become a video that is ready. */
  ready(video: VideoRecord): void;
}

/** Uploads or downloads finished takes. A take is removed from the browser's storage only once it is safe elsewhere. */
export class Deliveries {
  list: Delivery[] = [];
  readonly #destination: Destination;
  readonly #uploads = new Map<Delivery, AbortController>();
  readonly #claimed = new Set<Delivery>();

  constructor(destination: Destination) {
    this.#destination = destination;
  }

  get hasLibrary(): boolean {
    return this.#destination.library() !== undefined;
  }

  /** Lists the stored takes that nobody holds. */
  async findStored(): Promise<void> {
    const found: Delivery['take'][] = [];
    found.push(...(await listTakes({ expiring: true, onUnfinished: (take) => found.push(take) })));
    for (const take of found) {
      if (this.list.some((other) => other.take.id === take.id)) continue;
      const delivery = this.add(take, []);
      if (!('file' in take)) this.#update(delivery, { state: 'unfinished', error: take.error });
      else if (take.expires) this.#update(delivery, { state: 'kept', expires: take.expires });
    }
  }

  /** Lists a take, for the user or the caller to decide about. */
  add(take: Delivery['take'], notes: string[]): Delivery {
    const delivery: Delivery = { take, state: 'found', progress: 0, notes };
    this.list.push(delivery);
    this.#destination.changed();
    return delivery;
  }

  /** Uploads a take to the library, or downloads it if there is none. For an unfinished take, retries making its file. */
  async deliver(delivery: Delivery): Promise<void> {
    const [library, choices] = [this.#destination.library(), this.#destination.choices()];
    const { take } = delivery;
    if (!('file' in take)) return (this.#remove(delivery), this.findStored());
    if (!library) return this.download(delivery);
    if (!(await this.#claim(delivery)) || this.#uploads.has(delivery)) return;
    const stop = new AbortController();
    this.#uploads.set(delivery, stop);
    this.#update(delivery, { state: 'uploading', progress: 0, error: undefined });
    try {
      const video = await library.add(take.file, {
        convert: choices.convert,
        onProgress: (progress) => this.#update(delivery, { progress }),
        signal: stop.signal,
      });
      announceLibraryChange();
      // The library has the take, so a failed discard is harmless. Removal is delayed if a download may be reading it.
      await take.discard({ after: delivery.expires ? KEPT_AFTER_DOWNLOAD : 0 }).catch(() => {});
      void this.#follow(delivery, library, video, choices);
    } catch (error) {
      if (stop.signal.aborted) this.#update(delivery, { state: 'cancelled' });
      else this.#update(delivery, { state: 'failed', error: error as FramewellError });
    } finally {
      this.#uploads.delete(delivery);
      if (!this.#destination.isInPage()) this.release();
    }
  }

  cancel(delivery: Delivery): void {
    this.#uploads.get(delivery)?.abort();
  }

  /** Downloads a take, without interrupting its upload. */
  async download(delivery: Delivery): Promise<void> {
    const { file, discard } = delivery.take as StoredTake;
    if (!(await this.#claim(delivery))) return;
    await download({ source: file, name: file.name }, file.name);
    delivery.expires = new Date(Date.now() + KEPT_AFTER_DOWNLOAD * 1000);
    if (this.#uploads.has(delivery)) return;
    this.#update(delivery, { state: 'downloaded', error: undefined });
    // On a full disk the expiry cannot be stored, and the take is then offered again.
    await discard({ after: KEPT_AFTER_DOWNLOAD }).catch(() => {});
  }

  async discard(delivery: Delivery): Promise<void> {
    if (!(await this.#claim(delivery))) return;
    await delivery.take.discard().then(
      () => this.#remove(delivery),
      (error: FramewellError) => this.#update(delivery, { error }),
    );
  }

  /** A downloaded take stays listed, since the user may have cancelled its Save dialog. */
  dismiss(delivery: Delivery): void {
    if (delivery.state === 'downloaded') this.#update(delivery, { state: 'kept' });
    else this.#remove(delivery);
  }

  /** Releases the takes that are not being uploaded, so that other recorders and tabs can use them. */
  release(): void {
    for (const delivery of this.#claimed) {
      if (this.#uploads.has(delivery)) continue;
      this.#claimed.delete(delivery);
      void releaseTake(delivery.take);
    }
  }

  async #follow(
    delivery: Delivery,
    library: Library,
    added: VideoRecord,
    choices: Choices,
  ): Promise<void> {
    const onProgress = ({ progress }: VideoRecord): void =>
      this.#update(delivery, { state: 'converting', progress });
    const video = await followConversion(library, added, { onProgress });
    if (!video) return this.#update(delivery, { state: 'gone' });
    const failed = video.state === 'failed';
    const error = failed ? new FramewellError('conversion-failed', video.error ?? '') : undefined;
    this.#update(delivery, { state: error ? 'unconverted' : 'saved', error });
    if (video.state === 'ready' && choices.convert && choices.import)
      this.#destination.ready(video);
  }

  /** Reserves the take. False if another recorder, perhaps in another tab, holds it or has discarded it. */
  async #claim(delivery: Delivery): Promise<boolean> {
    const outcome = await holdTake(delivery.take, this);
    if (outcome === 'held') this.#claimed.add(delivery);
    else this.#update(delivery, { state: outcome === 'gone' ? 'gone' : 'held', error: undefined });
    return outcome === 'held';
  }

  #remove(delivery: Delivery): void {
    this.list = this.list.filter((other) => other !== delivery);
    this.#claimed.delete(delivery);
    this.#destination.changed();
  }

  #update(delivery: Delivery, changes: Partial<Delivery>): void {
    Object.assign(delivery, changes);
    this.#destination.changed();
  }
}
