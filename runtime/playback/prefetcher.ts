import { Backoff } from '../../core/backoff.js';
import { Cursor } from '../../codec/read/frames/cursor.js';
import type { VideoFile } from '../../codec/read/video-file.js';
import { prefetchPlan, type Heading } from './prefetch-plan.js';
import type { ClipRange } from './clip-range.js';

/** How far past cached frames a decoder is sent ahead, in seconds. */
const PRIMING = 2;

/** A place in a clip with a decoder at it: where a player is, or where it is about to cut to. */
export class Prefetcher {
  readonly cursor: Cursor;
  readonly #file: VideoFile;
  #heading?: Heading;
  #reach = 0;
  /** The first frame past those that were cached when it came here. */
  #primer?: number;

  constructor(file: VideoFile, changed: () => void) {
    this.#file = file;
    this.cursor = new Cursor(file, changed, new Backoff());
  }

  get frame(): number | undefined {
    return this.#heading?.frame;
  }

  /** Whether a frame is this head's own, or one that it has been decoding ahead to. */
  leadsTo(frame: number): boolean {
    return (
      this.#heading !== undefined && (frame - this.#heading.frame) * (frame - this.#reach) <= 0
    );
  }

  /** Moves the head. `overdue` is an earlier frame that is still to be finished first. */
  aim(heading: Heading, stretch: ClipRange, overdue?: number): void {
    const carriesOn = this.leadsTo(heading.frame) && heading.direction === this.#heading?.direction;
    const [room, reached] = [this.cursor.claimRoom(), carriesOn ? this.#reach : 0];
    const plan = prefetchPlan(heading, stretch, this.#file.timeline, room, reached);
    this.#heading = heading;
    this.#reach = plan.ahead.at(-1) ?? heading.frame;

    // Cached frames need no decoder, which would then be found cold in the middle of a group.
    if (!carriesOn) this.#primer = plan.onward ? this.#firstMissing(stretch) : undefined;
    if (this.#primer !== undefined && this.#primer > this.#reach) plan.ahead.push(this.#primer);
    if (overdue !== undefined) plan.need.unshift(overdue);
    this.cursor.follow(plan);
  }

  /** Stops decoding and reading until the next `aim`. */
  pause(): void {
    if (this.#heading) this.cursor.pause();
    this.#heading = undefined;
  }

  close(): void {
    this.cursor.close();
  }

  #firstMissing({ last }: ClipRange): number | undefined {
    const horizon = Math.min(last, this.#reach + PRIMING * this.#file.timeline.frameRate);
    for (let frame = this.#reach; frame <= horizon; frame++) {
      if (!this.cursor.has(frame)) return frame;
    }
    return undefined;
  }
}
