import { badArgument } from '../../core/errors.js';
import { clamp } from '../../core/numbers.js';
import { DAY } from '../../core/time.js';
import { easing, type Curve, type CurveKey, type Ease } from './curve.js';

export interface SpeedKey {
  /** Seconds on the host's clock, or into a sequence's item. */
  readonly at: number;
  /** A multiple of real time. 0 stands still, and a negative speed plays backwards. */
  readonly speed: number;
  /** How the speed changes from this key to the next. Default: `'ease-in-out'`. */
  readonly ease?: Ease;
}

/** A ramp becomes straight pieces: this many for each second, up to a limit. They stray from it by under a millisecond. */
const PIECES = { perSecond: 120, most: 256 };

/**
 * The curve that starts at the clip's time 0 and moves at these speeds. The first key's speed holds before it, and the
 * last key's after it.
 */
export function curveFromSpeeds(speeds: readonly SpeedKey[]): Curve {
  const isValid = ({ at, speed }: SpeedKey): boolean => [at, speed].every(Number.isFinite);
  if (!speeds?.length || !speeds.every(isValid))
    throw badArgument('Speeds are one or more keys, each with a number for `at` and for `speed`.');
  const sorted = speeds.toSorted((a, b) => a.at - b.at);
  const [first, last] = [sorted[0], sorted.at(-1)!];
  const keys = [{ ...first, at: 0 }, ...sorted, { ...last, at: Math.max(0, last.at) + DAY }];

  const curve: CurveKey[] = [{ at: 0, time: 0, ease: 'linear' }];
  for (const [index, to] of keys.slice(1).entries()) {
    const from = keys[index];
    const ease = easing(from.ease ?? 'ease-in-out');
    const speedAt = (at: number): number =>
      from.speed + (to.speed - from.speed) * ease((at - from.at) / (to.at - from.at));
    const start = curve.at(-1)!.at;
    if (to.at <= start) continue;
    const isSteady = from.speed === to.speed || from.ease === 'step';
    const pieces = isSteady
      ? 1
      : clamp(Math.ceil((to.at - start) * PIECES.perSecond), 1, PIECES.most);
    for (let piece = 1; piece <= pieces; piece++) {
      const before = curve.at(-1)!;
      const at = start + ((to.at - start) * piece) / pieces;
      // Simpson's rule, which is exact for every ease.
      const mean = (speedAt(before.at) + 4 * speedAt((before.at + at) / 2) + speedAt(at)) / 6;
      curve.push({ at, time: before.time + mean * (at - before.at), ease: 'linear' });
    }
  }
  return curve;
}
