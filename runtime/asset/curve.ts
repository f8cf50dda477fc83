import { FramewellError } from '../../core/errors.js';
import { checkTime, TOLERANCE } from '../../core/time.js';

/** How a curve goes from a key to the next. */
export type Ease = keyof typeof EASES;

export interface CurveKey {
  /** Seconds on the host's clock. */
  readonly at: number;
  /** Seconds into the clip. */
  readonly time: number;
  readonly ease: Ease;
}

/** Which moment of a clip shows at each moment of the host's clock. Keys are in the order of `at`. */
export type Curve = readonly CurveKey[];

const EASES = {
  step: () => 0,
  linear: (part) => part,
  'ease-in': (part) => part * part,
  'ease-out': (part) => part * (2 - part),
  'ease-in-out': (part) => part * part * (3 - 2 * part),
} satisfies Record<string, (part: number) => number>;

/** Times closer than this count as equal, so that `frame / fps` finds its key however it was computed. */
const SAME_MOMENT = 1e-6;

/** The curve's value. It holds still before the first key and after the last, and is 0 with none. */
export function timeOnCurve(curve: Curve, at: number): number {
  checkTime(at);
  const index = curve.findLastIndex((key) => key.at <= at + SAME_MOMENT);
  if (index < 0) return curve[0]?.time ?? 0;
  const [from, to] = [curve[index], curve.at(index + 1)];
  if (!to) return from.time;
  const part = Math.max(0, at - from.at) / (to.at - from.at);
  return from.time + (to.time - from.time) * easing(from.ease)(part);
}

/** Adds a key, linear by default, or replaces the one at the same moment. */
export function setKey(curve: Curve, key: Omit<CurveKey, 'ease'> & { ease?: Ease }): Curve {
  const { at, time, ease = 'linear' } = key;
  if (!Number.isFinite(at) || !Number.isFinite(time)) {
    throw new FramewellError('bad-argument', "A key's `at` and `time` must be numbers of seconds.");
  }
  easing(ease);
  return [...removeKey(curve, at), { at, time, ease }].sort((a, b) => a.at - b.at);
}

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
 * Makes the clip run at 1x from where the curve stands on `frame` to the host's last whole frame
 * before the clip ends. Keys in between are dropped. If it cannot, it gives the reason.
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
  throw new FramewellError('bad-argument', `A key's ease must be one of ${known}, not "${ease}".`);
}
