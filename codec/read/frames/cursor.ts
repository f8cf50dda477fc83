import type { Backoff } from '../../../core/backoff.js';
import { isOutage, type FramewellError } from '../../../core/errors.js';
import type { Size } from '../../../core/size.js';
import { memoryFor } from '../../settings.js';
import { cache, frameBytes } from '../cache.js';
import { newId, type SessionReceiver } from '../decode-worker.js';
import type { DecodeOrder, FrameOrigin } from '../decode/order.js';
import { isOutstanding, type FrameReader, type Loan } from '../frame-store.js';
import type { VideoFile } from '../video-file.js';
import { NO_PLAN, type PrefetchPlan } from './prefetch.js';

/**
 * A hardware decoder stalls once a few of its frames are held (https://github.com/w3c/webcodecs/issues/612), so frames
 * beyond this many are copied. Frames that a player is about to show do not count, as it soon closes them.
 */
const MAX_LOANS = 3;

/**
 * A copy on the GPU takes 4 bytes a pixel, and a software decoder's frame 1.5. If fewer GPU copies than this fit the
 * budget, going backwards would decode each GOP so often that a software decoder is quicker.
 */
const MIN_GPU_COPIES = 12;
const gpuBytes = ({ width, height }: Size): number => 4 * width * height;
const fitsFewGpuCopies = (size: Size): boolean =>
  memoryFor('frames') / gpuBytes(size) < MIN_GPU_COPIES;

const cursors = new Set<Cursor>();

/** One reader's position in a video. Given a prefetch plan, it orders the uncached frames from the worker. */
export class Cursor implements FrameReader, SessionReceiver {
  readonly #sessionId = newId();
  readonly #file: VideoFile;
  readonly #changed: () => void;
  #needed = new Set<number>();
  #wanted = new Set<number>();
  /** Pictures that have been ordered and have not arrived, and whether each will be a copy. */
  #ordered = new Map<number, boolean>();
  #urgent = false;
  #loans: { picture: number; handles: Loan }[] = [];
  /** A failed picture is not ordered again for as long as it stays in the plan. */
  readonly #failures = new Map<number, FramewellError>();
  /** Failed pictures that are being retried after an outage. Each still counts as failed until it arrives. */
  readonly #retrying = new Set<number>();
  readonly #backoff?: Backoff;
  #plan?: PrefetchPlan;

  /** `changed` is called when a needed frame arrives or fails. With `backoff`, an outage's failures are retried. */
  constructor(file: VideoFile, changed: () => void, backoff?: Backoff) {
    this.#file = file;
    this.#changed = changed;
    this.#backoff = backoff;
    cursors.add(this);
    file.store.readers.add(this);
    file.worker.sessions.set(this.#sessionId, this);
  }

  /** How many frames this cursor may fill the cache with. */
  frameBudget(): number {
    let neededByOthers = 0;
    for (const other of cursors) {
      if (other !== this) neededByOthers += other.#needed.size * other.#file.store.frameBytes;
    }
    return Math.floor(
      cache.shareFor(this.#sessionId, neededByOthers) / this.#file.store.frameBytes,
    );
  }

  /** Replaces the plan. Work for frames that are no longer in it is dropped. */
  follow(plan: PrefetchPlan): void {
    const { need, ahead, copy, forwards, playing, inOrder } = (this.#plan = plan);
    const { store, timeline, worker, id } = this.#file;
    const pictureOf = (frame: number): number => timeline.pictures[frame];
    this.#needed = new Set(need.map(pictureOf));
    this.#wanted = new Set([...this.#needed, ...ahead.map(pictureOf)]);
    store.retain([...this.#wanted]);
    for (const picture of this.#failures.keys()) {
      if (!this.#wanted.has(picture)) this.#forget(picture);
    }

    const isDue = (p: number): boolean => !this.#failures.has(p) || this.#retrying.has(p);
    const pictures = [...this.#wanted].filter((p) => !store.has(p) && isDue(p));
    const before = [...this.#ordered.keys()];
    const urgent = this.#needed.has(pictures[0]);
    const isSame = pictures.length === before.length && pictures.every((p, i) => p === before[i]);
    if (isSame && (this.#urgent || !urgent)) return;
    this.#urgent = urgent;

    const kept = new Map([...this.#ordered].filter(([picture]) => this.#wanted.has(picture)));
    this.#loans = this.#loans.filter(({ handles }) => isOutstanding(handles));
    const lent = [
      ...this.#loans.map(({ picture }) => picture),
      ...kept.keys().filter((p) => !kept.get(p)),
    ];
    const isCounted = (picture: number): boolean =>
      !(inOrder && forwards && this.#wanted.has(picture));
    let loans = lent.filter(isCounted).length;
    const added: DecodeOrder['added'] = [];
    for (const picture of pictures.filter((p) => !kept.has(p))) {
      added.push([picture, copy || loans >= MAX_LOANS]);
      if (isCounted(picture)) loans++;
    }

    const copies = new Map([...kept, ...added]);
    this.#ordered = new Map(pictures.map((picture) => [picture, copies.get(picture)!]));
    const decoder = copy && fitsFewGpuCopies(this.#file) ? 'software' : undefined;
    worker.notify.order(id, this.#sessionId, {
      pictures,
      added,
      urgent,
      forwards,
      playing,
      decoder,
    });
  }

  /** Drops the plan, and cancels the worker's read-ahead for it. */
  pause(): void {
    const { worker, id } = this.#file;
    this.follow(NO_PLAN);
    worker.notify.order(id, this.#sessionId, {
      pictures: [],
      added: [],
      urgent: false,
      forwards: false,
      playing: false,
    });
  }

  /** Reduces the needed frames to `frames`, so that the cache may drop the others. */
  narrowTo(frames: number[]): void {
    this.#needed = new Set(frames.map((frame) => this.#file.timeline.pictures[frame]));
  }

  has(frame: number): boolean {
    return this.#file.store.has(this.#file.timeline.pictures[frame]);
  }

  /** A frame, if it is cached. The caller closes it. */
  take(frame: number): VideoFrame | undefined {
    const { store, timeline } = this.#file;
    return store.take(timeline.pictures[frame], timeline.stampOf(frame));
  }

  /** The error, if a frame of the plan has failed. */
  failureOf(frame: number): FramewellError | undefined {
    return this.#failures.get(this.#file.timeline.pictures[frame]);
  }

  /** Lets the next plan order failed frames again. */
  forgetFailures(): void {
    this.#failures.clear();
    this.#retrying.clear();
  }

  close(): void {
    const { store, worker, id } = this.#file;
    this.#backoff?.cancel();
    cursors.delete(this);
    store.readers.delete(this);
    store.retain([]);
    worker.sessions.delete(this.#sessionId);
    worker.notify.closeSession(id, this.#sessionId);
  }

  needs(picture: number): boolean {
    return this.#needed.has(picture);
  }

  wants(picture: number): boolean {
    return this.#wanted.has(picture);
  }

  pictureAdded(picture: number): void {
    this.#forget(picture);
    if (this.needs(picture)) this.#changed();
  }

  receive(picture: number, frame: VideoFrame, { copied, onGpu }: FrameOrigin): void {
    this.#ordered.delete(picture);
    this.#backoff?.reset();
    const loan = copied ? undefined : [frame];
    if (loan) this.#loans.push({ picture, handles: loan });
    if (onGpu || copied)
      this.#file.store.frameBytes = onGpu ? gpuBytes(this.#file) : frameBytes(frame);
    this.#file.store.add(picture, frame, loan);
  }

  fail(picture: number, error: FramewellError): void {
    if (!this.#ordered.delete(picture)) return;
    this.#failures.set(picture, error);
    this.#retrying.delete(picture);
    if (isOutage(error)) this.#backoff?.schedule(() => this.#retry());
    if (this.needs(picture)) this.#changed();
  }

  #retry(): void {
    for (const [picture, error] of this.#failures) if (isOutage(error)) this.#retrying.add(picture);
    this.follow(this.#plan!);
  }

  #forget(picture: number): void {
    this.#failures.delete(picture);
    this.#retrying.delete(picture);
  }
}
