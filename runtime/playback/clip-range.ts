import type { Timeline } from '../../codec/read/timeline.js';
import { clamp } from '../../core/numbers.js';
import { TOLERANCE } from '../../core/time.js';
import type { Clip } from '../asset/asset.js';

/** A clip resolved to whole frames of its video. */
export class ClipRange {
  readonly first: number;
  readonly last: number;
  /** When the first frame starts in the video. */
  readonly start: number;
  readonly duration: number;
  readonly loop: boolean;
  readonly #timeline: Timeline;

  constructor(timeline: Timeline, clip: Pick<Clip, 'start' | 'end'> | undefined, loop: boolean) {
    const { start = 0, end = 0 } = clip ?? {};
    const toTheEnd = end === 0 || end + TOLERANCE >= timeline.duration;
    this.first = timeline.frameAt(start);
    this.last = Math.max(this.first, (toTheEnd ? timeline.frameCount : timeline.frameAt(end)) - 1);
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

  holds(frame: number): boolean {
    return frame >= this.first && frame <= this.last;
  }
}
