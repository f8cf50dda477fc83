/** Chrome recreates a hardware decoder after each flush, which takes about this long. */
const RESTART_MS = 30;

/** Measures a decoder, to tell whether flushing it or feeding it more samples gets a picture out sooner. */
export class DecoderCosts {
  #isHardware = false;
  /** How many pictures it holds until it is fed more. It can be 12: https://github.com/voxel51/fiftyone/issues/8495 */
  #heldBack = 0;
  #msPerSample = 0;
  #busySince?: number;

  /** False until the decoder has output a frame. */
  get isHardware(): boolean {
    return this.#isHardware;
  }

  /** Whether pushing a picture out with further samples is quicker than a flush. */
  get prefersPushing(): boolean {
    return this.#isHardware && this.#heldBack * this.#msPerSample < RESTART_MS;
  }

  /** `heldBack` is left out while the decoder is being flushed. */
  noteOutput(onGpu: boolean, heldBack = this.#heldBack): void {
    this.#isHardware = onGpu;
    this.#heldBack = heldBack;
  }

  /** A sample has been queued. The first after a start is not timed, because it waits for the decoder's set-up. */
  noteQueued(now: number, isFirst: boolean): void {
    this.#busySince = isFirst ? NaN : (this.#busySince ?? now);
  }

  /** The decoder has taken `count` samples from its queue. */
  noteTaken(now: number, count: number, isIdle: boolean): void {
    const ms = (now - (this.#busySince ?? NaN)) / count;
    if (Number.isFinite(ms)) this.#msPerSample += (ms - this.#msPerSample) * 0.1;
    this.#busySince = isIdle ? undefined : now;
  }
}
