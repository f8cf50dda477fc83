import { Cursor } from '../../codec/read/frames/cursor.js';
import type { Timeline } from '../../codec/read/timeline.js';
import type { VideoFile } from '../../codec/read/video-file.js';
import { Backoff } from '../../core/backoff.js';
import type { ClipRange } from './clip-range.js';
import { prefetchPlan, type Heading } from './prefetch-plan.js';

/** How far past cached frames a decoder is sent ahead, in seconds. */
const PRIMING = 2;

/** A cursor that decodes ahead from one place in a clip: where a player is, or where it is about to cut to. */
export class Prefetcher extends Cursor {
  readonly #timeline: Timeline;
  #heading?: Heading;
  /** The furthest frame of the present plan. */
  #reach = 0;
  /** The first frame past those that were cached when the player came here. */
  #firstUncached?: number;

  constructor(file: VideoFile, changed: () => void) {
    super(file, changed, new Backoff());
    this.#timeline = file.timeline;
  }

  get frame(): number | undefined {
    return this.#heading?.frame;
  }

  /** Whether `frame` is this prefetcher's own, or one that it has been decoding ahead to. */
  leadsTo(frame: number): boolean {
    return (
      this.#heading !== undefined && (frame - this.#heading.frame) * (frame - this.#reach) <= 0
    );
  }

  /** `overdue` is a frame that the player has passed, and that is still to be finished first. */
  moveTo(heading: Heading, range: ClipRange, overdue?: number): void {
    const carriesOn = this.leadsTo(heading.frame) && heading.direction === this.#heading?.direction;
    const plan = prefetchPlan(
      heading,
      range,
      this.#timeline,
      this.frameBudget(),
      carriesOn ? this.#reach : 0,
    );
    this.#heading = heading;
    this.#reach = plan.ahead.at(-1) ?? heading.frame;

    // Cached frames need no decoder, so without this the first uncached one would cost its whole GOP.
    if (!carriesOn) this.#firstUncached = plan.forwards ? this.#findUncached(range) : undefined;
    if ((this.#firstUncached ?? -1) > this.#reach) plan.ahead.push(this.#firstUncached!);
    if (overdue !== undefined) plan.need.unshift(overdue);
    this.follow(plan);
  }

  /** Stops decoding and reading until the next `moveTo`. */
  override pause(): void {
    if (this.#heading) super.pause();
    this.#heading = undefined;
  }

  #findUncached({ last }: ClipRange): number | undefined {
    const horizon = Math.min(last, this.#reach + PRIMING * this.#timeline.frameRate);
    for (let frame = this.#reach; frame <= horizon; frame++) if (!this.has(frame)) return frame;
    return undefined;
  }
}
