import { badArgument } from './errors.js';

/**
 * A time up to this many seconds before a frame's start counts as that frame: clip edges are stored to the millisecond,
 * and frame 1 at 29.97 fps starts at 33.37 ms. The nanosecond absorbs float rounding.
 */
export const TOLERANCE = 0.0005 + 1e-9;

export function checkTime(seconds: unknown): void {
  if (typeof seconds === 'number' && !Number.isNaN(seconds)) return;
  const got = typeof seconds === 'string' ? `the text "${seconds}"` : String(seconds);
  throw badArgument(`A time must be a number of seconds, not ${got}.`);
}

/** The longest movie or sequence, in seconds. */
export const DAY = 86_400;

const NTSC_RATES = [24, 30, 48, 60, 120].map((rate) => (rate * 1000) / 1001);

/** A frame rate such as 29.97 stands for 30000/1001. Other rates are returned as they are. */
export const exactRate = (fps: number): number =>
  NTSC_RATES.find((rate) => Math.abs(rate - fps) < 0.005) ?? fps;
