import { transfer } from 'comlink';
import { clamp } from '../../core/numbers.js';
import type { Pointer } from '../../codec/write/picture/composer.js';
import type { WritePlan } from '../../codec/write/plan.js';
import type { WriteWorker } from '../../codec/write/write-worker.js';

/** The most that the frames queued for the worker may add up to. */
const QUEUE_LIMIT = { bytes: 128 * 2 ** 20, seconds: 0.5 };

/** Sends a take's frames to its worker, and drops frames while the queue is full. */
export class FrameSender {
  readonly #worker: WriteWorker;
  readonly #clockOffset: number;
  readonly #pointer?: () => Pointer | undefined;
  readonly #maxFrames: number;
  readonly #maxRepeats: number;
  readonly #queued = { frames: 0, repeats: 0 };

  /** `clockOffset` is the page's clock less the worker's, in seconds. */
  constructor(
    worker: WriteWorker,
    clockOffset: number,
    { width, height, fps }: WritePlan,
    pointer?: () => Pointer | undefined,
  ) {
    this.#clockOffset = clockOffset;
    this.#worker = worker;
    this.#pointer = pointer;
    this.#maxRepeats = fps + 2;
    this.#maxFrames = clamp(QUEUE_LIMIT.bytes / (width * height * 4), 4, QUEUE_LIMIT.seconds * fps);
  }

  /**
   * Resolves with whether the frame was written. Returns undefined if the queue is full or `takeFrame` gives nothing.
   * `takeFrame` is called only if there is room, and the worker closes its frame.
   */
  add(index: number, takeFrame: () => VideoFrame | undefined): Promise<boolean> | undefined {
    const frame = this.#queued.frames < this.#maxFrames && takeFrame();
    if (!frame) return undefined;
    const { remote } = this.#worker;
    const sending = remote.add(index, this.#now(), transfer(frame, [frame]), this.#pointer?.());
    return this.#count('frames', sending);
  }

  /** Repeats the last frame. This needs no memory, but is limited so that it does not delay new frames in the encoder. */
  repeat(index: number): Promise<boolean> | undefined {
    const { frames, repeats } = this.#queued;
    if (frames + repeats >= (frames > 1 ? this.#maxFrames / 2 : this.#maxRepeats)) return undefined;
    const sending = this.#worker.remote.repeat(index, this.#now(), this.#pointer?.());
    return this.#count('repeats', sending);
  }

  /** The current time on the worker's clock, in milliseconds. */
  #now(): number {
    return performance.now() - this.#clockOffset * 1000;
  }

  #count(kind: 'frames' | 'repeats', sending: Promise<boolean>): Promise<boolean> {
    this.#queued[kind]++;
    return sending.finally(() => this.#queued[kind]--);
  }
}
