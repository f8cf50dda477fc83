import { badArgument } from '../../core/errors.js';
import { partitionPoint } from '../../core/numbers.js';
import { checkTime, TOLERANCE } from '../../core/time.js';

/** How a curve moves from one key to the next. `'step'` holds the key's value until the next key. */
export type Ease = keyof typeof EASES;

export interface CurveKey {
  /** Seconds on the host's clock. */
  readonly at: number;
  /** Seconds into the clip. */
  readonly time: number;
  /** How the curve moves from this key to the next. */
  readonly ease: Ease;
}

/** Maps the host's time to a time in a clip, for a driven player. Keys are sorted by `at`. */
export type Curve = readonly CurveKey[];

export const EASES = {
  step: () => 0,
  linear: (part) => part,
  'ease-in': (part) => part * part,
  'ease-out': (part) => part * (2 - part),
  'ease-in-out': (part) => part * part * (3 - 2 * part),
} satisfies Record<string, (part: number) => number>;

/** Times closer than this count as equal, so that `frame / fps` finds its key however it was computed. */
const SAME_MOMENT = 1e-6;

/** The clip's time at the host's time `at`. It is constant before the first key and after the last, and 0 with no keys. */
export function timeOnCurve(curve: Curve, at: number): number {
  checkTime(at);
  const index = partitionPoint(curve, (key) => key.at <= at + SAME_MOMENT) - 1;
  if (index < 0) return curve[0]?.time ?? 0;
  const [from, to] = [curve[index], curve.at(index + 1)];
  if (!to) return from.time;
  const part = Math.max(0, at - from.at) / (to.at - from.at);
  return from.time + (to.time - from.time) * easing(from.ease)(part);
}

/** Adds a key, or replaces the key that has the same `at`. Its `ease` is `'linear'` if omitted. */
export function setKey(curve: Curve, key: Omit<CurveKey, 'ease'> & { ease?: Ease }): Curve {
  const { at, time, ease = 'linear' } = key;
  if (!Number.isFinite(at) || !Number.isFinite(time))
    throw badArgument("A key's `at` and `time` must be numbers of seconds.");
  easing(ease);
  return [...removeKey(curve, at), { at, time, ease }].sort((a, b) => a.at - b.at);
}

/** Removes the key at the host's time `at`, if there is one. */
export function removeKey(curve: Curve, at: number): Curve {
  return curve.filter((key) => Math.abs(key.at - at) > SAME_MOMENT);
}

export interface PlayToEnd {
  /** The host's frame to start from, at the host's `fps`. */
  frame: number;
  fps: number;
  /** The clip's length in seconds: a player's `duration`. */
  duration: number;
}

/**
 * Adds keys that play the clip at 1x, from the curve's value on `frame` to the host's last whole frame before the clip
 * ends. Keys in between are dropped. If that is not possible, it returns a `reason` instead.
 */
export function playToEnd(
  curve: Curve,
  { frame, fps, duration }: PlayToEnd,
): { curve: Curve; endFrame: number; reason?: undefined } | { curve?: undefined; reason: string } {
  if (!Number.isInteger(frame))
    return { reason: 'The frame to start from must be a whole number.' };
  if (!(fps > 0 && fps < Infinity)) return { reason: 'The frame rate must be above 0.' };
  if (!(duration > 0 && duration < Infinity)) return { reason: "The clip's length is not known." };

  const at = frame / fps;
  const time = timeOnCurve(curve, at);
  // A time within the tolerance of the end already counts as the first frame of the next loop.
  const left = duration - 2 * TOLERANCE - time;
  if (left < 0) return { reason: `On frame ${frame} the clip is already at or past its end.` };
  const frames = Math.floor(left * fps);
  if (frames === 0) return { reason: `On frame ${frame} less than a frame of the clip is left.` };

  const endFrame = frame + frames;
  const end = { at: endFrame / fps, time: time + frames / fps, ease: 'step' as const };
  const outside = curve.filter((key) => key.at < at || key.at > end.at);
  return { curve: setKey(setKey(outside, { at, time }), end), endFrame };
}

export function easing(ease: Ease): (part: number) => number {
  if (Object.hasOwn(EASES, ease)) return EASES[ease];
  const known = Object.keys(EASES).join(', ');
  throw badArgument(`A key's ease must be one of ${known}, not "${ease}".`);
}
