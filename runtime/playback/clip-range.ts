import type { Timeline } from '../../codec/read/timeline.js';
import { clamp } from '../../core/numbers.js';
import { TOLERANCE } from '../../core/time.js';
import type { Clip } from '../asset/asset.js';

/** A clip resolved to whole frames of its video, and the rule that maps a player's time onto them. */
export class ClipRange {
  readonly first: number;
  readonly last: number;
  /** When the first frame starts in the video. */
  readonly start: number;
  readonly duration: number;
  readonly loop: boolean;
  readonly #timeline: Timeline;

  constructor(timeline: Timeline, clip: Pick<Clip, 'start' | 'end'> | undefined, loop: boolean) {
    ({ first: this.first, last: this.last } = timeline.framesOf(clip));
    this.start = timeline.startOf(this.first);
    this.duration = timeline.startOf(this.last + 1) - this.start;
    this.loop = loop;
    this.#timeline = timeline;
  }

  /** How often the clip has played through by a player's `time`. */
  lapAt(time: number): number {
    return Math.max(0, Math.floor((time + TOLERANCE) / this.duration));
  }

  /** The time in the video for a player's `time`. */
  videoTime(time: number): number {
    const offset = this.loop && time < Infinity ? time - this.lapAt(time) * this.duration : time;
    return this.start + clamp(offset, 0, this.duration);
  }

  frameAt(time: number): number {
    return clamp(this.#timeline.frameAt(this.videoTime(time)), this.first, this.last);
  }

  equals(other: ClipRange | undefined): boolean {
    return this.first === other?.first && this.last === other.last && this.loop === other.loop;
  }

  holds(frame: number): boolean {
    return frame >= this.first && frame <= this.last;
  }
}
