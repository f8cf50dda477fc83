import { badArgument } from '../../core/errors.js';
import { clamp, lastAtMost } from '../../core/numbers.js';
import { checkTime } from '../../core/time.js';
import { easing, type Ease } from '../asset/curve.js';

export type Vector = readonly [x: number, y: number, z: number];

/** A camera's pose. Y is up, and angles are in degrees. */
export interface Camera {
  /** The camera's position. */
  eye: Vector;
  /** The point that the camera looks at. */
  target: Vector;
  /** The vertical field of view. Keys and shots that leave it out have 50. */
  fov: number;
  /** The rotation about the line of sight, anticlockwise as seen from behind. Keys and shots that leave it out have 0. */
  roll: number;
}

export interface CameraKey
  extends Pick<Camera, 'eye' | 'target'>, Partial<Pick<Camera, 'fov' | 'roll'>> {
  /** The key's time, in seconds. */
  at: number;
  /** The easing from this key to the next. Default: `'linear'`. */
  ease?: Ease;
}

export const DEFAULT_FOV = 50;

/** The camera at `time`, on a Catmull-Rom spline through the keys. It is still before the first key and after the last. */
export function cameraOnPath(keys: readonly CameraKey[], time: number): Camera {
  checkTime(time);
  const times = keys.map(({ at }) => at);
  if (keys.length === 0 || times.some((at, i) => !Number.isFinite(at) || at <= times[i - 1])) {
    const message = "A camera path needs keys, each with an `at` later than the last one's.";
    throw badArgument(message);
  }
  const index = Math.max(0, lastAtMost(times, time));
  const [before, from, to, after] = [-1, 0, 1, 2].map(
    (step) => keys[clamp(index + step, 0, keys.length - 1)],
  );
  const length = to.at - from.at;
  const t =
    length > 0 && time > from.at ? easing(from.ease ?? 'linear')((time - from.at) / length) : 0;

  // Slopes are per second, so that speed does not jump between keys that are unevenly spaced.
  function along(valueOf: (key: CameraKey) => number): number {
    if (t === 0) return valueOf(from);
    const slope = (a: CameraKey, b: CameraKey): number =>
      ((valueOf(b) - valueOf(a)) / (b.at - a.at)) * length;
    const rise = valueOf(to) - valueOf(from);
    const bend = (1 - t) * (slope(before, to) - rise) - t * (slope(from, after) - rise);
    return valueOf(from) + t * rise + t * (1 - t) * bend;
  }
  const vector = (name: 'eye' | 'target'): Vector =>
    mapVector((axis) => along((key) => key[name][axis]));
  return {
    eye: vector('eye'),
    target: vector('target'),
    fov: along(({ fov = DEFAULT_FOV }) => fov),
    roll: along(({ roll = 0 }) => roll),
  };
}

export const mapVector = (part: (axis: number) => number): Vector => [part(0), part(1), part(2)];
