import type { Timeline } from '../../codec/read/timeline.js';
import { clamp } from '../../core/numbers.js';
import { DAY, TOLERANCE } from '../../core/time.js';
import type { Clip } from '../asset/asset.js';

/** A part of a file, and the rule that maps a player's time into it. */
export class MediaRange {
  /** In seconds into the file. */
  readonly start: number;
  readonly duration: number;
  readonly loop: boolean;

  constructor(start: number, duration: number, loop = false) {
    this.start = start;
    this.duration = duration;
    this.loop = loop;
  }

  /** How often the range has played through by a player's `time`. */
  lapAt(time: number): number {
    return Math.max(0, Math.floor((time + TOLERANCE) / this.duration));
  }

  /** The time in the file for a player's `time`. */
  videoTime(time: number): number {
    const offset = this.loop && time < Infinity ? time - this.lapAt(time) * this.duration : time;
    return this.start + clamp(offset, 0, this.duration);
  }
}

/** All of an audio file, whose length is not known. */
export const WHOLE_FILE = new MediaRange(0, 2 * DAY);

/** A clip resolved to whole frames of its video. */
export class ClipRange extends MediaRange {
  readonly first: number;
  readonly last: number;
  readonly #timeline: Timeline;

  constructor(timeline: Timeline, clip: Pick<Clip, 'start' | 'end'> | undefined, loop: boolean) {
    const { first, last } = timeline.framesOf(clip);
    super(timeline.startOf(first), timeline.startOf(last + 1) - timeline.startOf(first), loop);
    this.first = first;
    this.last = last;
    this.#timeline = timeline;
  }

  frameAt(time: number): number {
    return clamp(this.#timeline.frameAt(this.videoTime(time)), this.first, this.last);
  }

  /**
   * A time that gives the frame which `time` would give if the file had not rounded its frames' times to milliseconds.
   * Stepping through such a file at its own rate would otherwise repeat some frames and skip others.
   */
  unrounded(time: number): number {
    const timeline = this.#timeline;
    const startOf = (frame: number): number => {
      const stated = timeline.startOf(frame);
      const even = Math.round(stated * timeline.frameRate) / timeline.frameRate;
      return Math.abs(even - stated) <= 2 * TOLERANCE ? even : stated;
    };
    const [near, wanted] = [this.frameAt(time), startOf(this.first) + time + TOLERANCE];
    const frame = [near + 1, near].find((each) => startOf(each) <= wanted) ?? near - 1;
    return frame === near ? time : timeline.startOf(frame) - this.start;
  }

  equals(other: ClipRange | undefined): boolean {
    return this.first === other?.first && this.last === other.last && this.loop === other.loop;
  }

  holds(frame: number): boolean {
    return frame >= this.first && frame <= this.last;
  }
}
