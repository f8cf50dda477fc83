/** A hardware decoder is made anew after each flush, which takes about this long. */
const RESTART_MS = 30;

/** Learns from a decoder's behaviour which way of getting a picture out of it is the quicker. */
export class DecoderCosts {
  #isHardware = false;
  /** How many pictures it keeps back until it is given more. */
  #heldBack = 0;
  #msPerSample = 0;
  #busySince?: number;

  /** Known once it has given a frame. */
  get isHardware(): boolean {
    return this.#isHardware;
  }

  /** Whether to feed it needless samples rather than flush it. */
  get prefersPushing(): boolean {
    return this.#isHardware && this.#heldBack * this.#msPerSample < RESTART_MS;
  }

  /** `heldBack` is left out while the decoder is being flushed. */
  noteOutput(onGpu: boolean, heldBack = this.#heldBack): void {
    this.#isHardware = onGpu;
    this.#heldBack = heldBack;
  }

  /** A sample has been queued. The first after a start waits for the decoder, and says nothing of its speed. */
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
