/**
 * How far from its frame's time a picture may be, in frames. Beyond a half, so that a host whose
 * draws fall near the middle of two frames does not lose every other one to jitter.
 */
const REACH = 0.65;

/** What becomes of the frames that get no picture. */
export interface Gaps {
  /** The page could have drawn, and the source chose not to. */
  idle(index: number): void;
  /** The page was too busy to draw. */
  missed(index: number): void;
}

/** Gives pictures their frame numbers, by their times on the page's clock. */
export class FrameNumberer {
  /** How many frames have been settled, one way or another. */
  length = 0;
  readonly #fps: number;
  readonly #gaps: Gaps;
  /** Frames to come, during which the page could draw. */
  readonly #chances = new Set<number>();
  /** When frame 0 would have been, had there been no pause. Undefined while it is held. */
  #origin?: number;
  #lastPicture?: number;
  /** Between the host's draws, in frames. */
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
    this.#lastPicture = undefined;
  }

  hold(time: number): void {
    if (!this.running) return;
    this.#settleUpTo(Math.round(this.#positionAt(time)));
    this.#chances.clear();
    this.#origin = undefined;
  }

  /** The frame that a picture becomes, or undefined if that has one already. */
  place(time: number): number | undefined {
    const position = this.#positionAt(time);
    const since = position - (this.#lastPicture ?? position - this.#interval);
    this.#interval += (Math.min(since, 2) - this.#interval) / 4;
    this.#lastPicture = position;
    // A host that draws faster than the take will have a better picture for this frame.
    if (position < this.length - REACH * this.#interval ** 1.5 || position < this.length - REACH)
      return undefined;
    if (position > this.length + REACH) this.#settleUpTo(Math.round(position));
    this.#chances.delete(this.length);
    return this.length++;
  }

  /** Notes that the page could draw, and settles the frames that are more than `patience` seconds old. */
  advance(time: number, latency: number): void {
    const position = this.#positionAt(time);
    if (Math.round(position) >= this.length) this.#chances.add(Math.round(position));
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
      if (this.#chances.delete(index)) this.#gaps.idle(index);
      else this.#gaps.missed(index);
    }
  }
}
