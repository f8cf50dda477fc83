/**
 * How far a source frame may be from the time of the take's frame that it becomes, in frames. It is over a half, so
 * that a host whose draws fall midway between two frames does not lose every other one to jitter.
 */
const MAX_OFFSET = 0.65;

/** Told about each frame of the take for which the source gave no frame. */
export interface Gaps {
  /** The page could have drawn, but the source had nothing new. */
  idle(index: number): void;
  /** The page was too busy to draw. */
  missed(index: number): void;
}

/** Gives source frames their numbers in the take, by their times on the page's clock. */
export class FrameNumberer {
  /** How many frames have been numbered or reported as gaps. */
  length = 0;
  readonly #fps: number;
  readonly #gaps: Gaps;
  /** The numbers from `length` on for which the page was free to draw. */
  readonly #drawable = new Set<number>();
  /** The page time of frame 0, shifted by all pauses. Undefined while the clock is held. */
  #origin?: number;
  #lastPosition?: number;
  /** The average interval between the host's draws, in frames. */
  #interval: number;

  constructor(fps: number, gaps: Gaps) {
    this.#fps = fps;
    this.#gaps = gaps;
    this.#interval = fps / 60;
  }

  get running(): boolean {
    return this.#origin !== undefined;
  }

  /** Makes `time` the time of the next frame. */
  run(time: number): void {
    this.#origin = time - this.length / this.#fps;
    this.#lastPosition = undefined;
  }

  hold(time: number): void {
    if (!this.running) return;
    this.#settleUpTo(Math.round(this.#positionAt(time)));
    this.#drawable.clear();
    this.#origin = undefined;
  }

  /** The number for a source frame made at `time`, or undefined if it comes too early for the next number. */
  place(time: number): number | undefined {
    const position = this.#positionAt(time);
    const since = position - (this.#lastPosition ?? position - this.#interval);
    this.#interval += (Math.min(since, 2) - this.#interval) / 4;
    this.#lastPosition = position;
    // A host that draws faster than the take's rate will soon give a frame that is closer to the right time.
    const maxEarly = MAX_OFFSET * this.#interval ** 1.5;
    if (position < this.length - maxEarly || position < this.length - MAX_OFFSET) return undefined;
    if (position > this.length + MAX_OFFSET) this.#settleUpTo(Math.round(position));
    this.#drawable.delete(this.length);
    return this.length++;
  }

  /** Notes that the page could draw at `time`, and reports frames older than `latency` seconds as gaps. */
  advance(time: number, latency: number): void {
    const position = this.#positionAt(time);
    if (Math.round(position) >= this.length) this.#drawable.add(Math.round(position));
    this.#settleUpTo(Math.floor(position - latency * this.#fps));
  }

  /** When the first frame after `time` is due. */
  dueAfter(time: number): number {
    const origin = this.#origin ?? time;
    return origin + (Math.floor((time - origin) * this.#fps + 0.01) + 1) / this.#fps;
  }

  #positionAt(time: number): number {
    return (time - this.#origin!) * this.#fps;
  }

  #settleUpTo(end: number): void {
    while (this.length < end) {
      const index = this.length++;
      if (this.#drawable.delete(index)) this.#gaps.idle(index);
      else this.#gaps.missed(index);
    }
  }
}
