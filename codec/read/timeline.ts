import { checkTime, TOLERANCE } from '../../core/time.js';
import { clamp, lastAtMost } from '../../core/numbers.js';

export interface TimelineData {
  /** Ticks per second. */
  timescale: number;
  /** When each frame starts, in ticks from the first. One more entry holds the end. */
  starts: Float64Array;
  /** The picture that each frame shows. */
  pictures: Uint32Array;
  /** The frames that begin a GOP, according to the file's tables. */
  keyFrames: Uint32Array;
}

/** When each frame of a video is on screen. */
export class Timeline {
  readonly frameCount: number;
  readonly duration: number;
  /** The usual rate, which gaps and held frames do not lower. */
  readonly frameRate: number;
  readonly pictures: Uint32Array;
  readonly keyFrames: Uint32Array;
  /** Ticks per second. Every frame starts on a tick. */
  readonly timescale: number;
  readonly #starts: Float64Array;

  constructor({ timescale, starts, pictures, keyFrames }: TimelineData) {
    this.timescale = timescale;
    this.#starts = starts;
    this.pictures = pictures;
    this.keyFrames = keyFrames;
    this.frameCount = pictures.length;
    this.duration = this.startOf(this.frameCount);
    this.frameRate = usualRate(starts, timescale);
  }

  /** The rule for time: which frame is on screen. Outside the video, the first or the last. */
  frameAt(seconds: number): number {
    checkTime(seconds);
    const frame = lastAtMost(this.#starts, (seconds + TOLERANCE) * this.timescale);
    return clamp(frame, 0, this.frameCount - 1);
  }

  /** When a frame starts. `startOf(frameCount)` is the video's end. */
  startOf(frame: number): number {
    return this.#starts[clamp(frame, 0, this.frameCount)] / this.timescale;
  }

  /** The first and last frame of a clip, or of the whole video. An `end` of 0 means the video's end. */
  framesOf({ start, end } = { start: 0, end: 0 }): { first: number; last: number } {
    const first = this.frameAt(start);
    const toTheEnd = end === 0 || end + TOLERANCE >= this.duration;
    return { first, last: Math.max(first, (toTheEnd ? this.frameCount : this.frameAt(end)) - 1) };
  }

  /** A frame's time as a VideoFrame states it, in microseconds. */
  stampOf(frame: number): { timestamp: number; duration: number } {
    const timestamp = Math.round(this.startOf(frame) * 1e6);
    return { timestamp, duration: Math.round(this.startOf(frame + 1) * 1e6) - timestamp };
  }
}

/** The mean rate of the frames near the median length, which evens out rounded timestamps. */
function usualRate(starts: Float64Array, timescale: number): number {
  // The last frame is left out, because an edit list may cut it short. Ten thousand frames are enough.
  const count = clamp(starts.length - 2, 1, 10_000);
  const lengths = starts.subarray(0, count).map((start, frame) => starts[frame + 1] - start);
  const median = lengths.toSorted()[(count - 1) >> 1];
  const usual = lengths.filter((length) => Math.abs(length - median) <= median * 0.4);
  const ticks = usual.reduce((sum, length) => sum + length);
  const rate = (timescale * usual.length) / ticks;
  if (usual.every((length) => length === median)) return rate;
  // Timestamps rounded to milliseconds give 30.003 for 30 fps, and a host counting frames at that rate would drift.
  const errorOf = (other: number): number => Math.abs((timescale * usual.length) / other - ticks);
  const [whole, ntsc] = [Math.round(rate), (Math.round(rate * 1.001) * 1000) / 1001];
  return [whole, ntsc].find((other) => errorOf(other) < 1) ?? rate;
}
