import { badArgument } from '../../core/errors.js';
import { clamp, lastAtMost } from '../../core/numbers.js';
import { refuse, within } from '../../core/option-checks.js';
import { checkTime } from '../../core/time.js';
import { easing, type Ease } from '../asset/curve.js';
import { cameraOnPath, DEFAULT_FOV, mapVector } from './camera-path.js';
import type { Camera, CameraKey, Vector } from './camera-path.js';

type View = Pick<Camera, 'eye' | 'target'>;

/** How the camera moves during a shot. */
export type CameraMove =
  | { kind: 'static'; eye: Vector; target: Vector }
  /** An orbit turns the eye round the target, and a pan the target round the eye, anticlockwise from above. */
  | { kind: 'orbit' | 'pan'; eye: Vector; target: Vector; angle: number }
  /** A dolly moves the eye towards the target, and a crane moves it straight up. */
  | { kind: 'dolly' | 'crane'; eye: Vector; target: Vector; distance: number }
  /** The eye and the target move together. */
  | { kind: 'track'; eye: Vector; target: Vector; by: Vector }
  /** The eye flies `height` above a line, and looks at the point `ahead` further along it (twice `height` if omitted). */
  | { kind: 'flyover'; from: Vector; to: Vector; height: number; ahead?: number }
  /** The keys' times count from the shot's start. */
  | { kind: 'path'; keys: readonly CameraKey[] };

/** One shot for `cameraInShots`: a camera move that lasts `duration` seconds. */
export type Shot = CameraMove & { duration: number; ease?: Ease; fov?: number; roll?: number };

/** The start times of all shots but the first, for use as a scene's `cuts`. */
export function cutsOf(shots: readonly Shot[]): number[] {
  let end = 0;
  return shots
    .map(({ duration }) => (end += within("A shot's duration", duration, 1e-3, 86_400)))
    .slice(0, -1);
}

/** The camera at `time`, for shots that play one after another from time 0. */
export function cameraInShots(shots: readonly Shot[], time: number): Camera {
  checkTime(time);
  if (shots.length === 0) throw badArgument('There must be at least one shot.');
  const cuts = cutsOf(shots);
  const index = lastAtMost(cuts, time) + 1;
  const shot = shots[index];
  const { duration, ease = 'linear', fov = DEFAULT_FOV, roll = 0 } = shot;
  const part = easing(ease)(clamp((time - (cuts[index - 1] ?? 0)) / duration, 0, 1));
  if (shot.kind !== 'path') return { fov, roll, ...viewIn(shot, part) };
  const keys = shot.keys.map((key) => ({ fov, roll, ...key }));
  return cameraOnPath(keys, part * duration);
}

function viewIn(move: Exclude<CameraMove, { kind: 'path' }>, part: number): View {
  if (move.kind === 'flyover') {
    const { from, to, height, ahead = 2 * height } = move;
    const below = mapVector((axis) => from[axis] + (to[axis] - from[axis]) * part);
    return { eye: moved(below, UP, height), target: moved(below, directionOf(from, to), ahead) };
  }
  const { eye, target } = move;
  switch (move.kind) {
    case 'static':
      return { eye, target };
    case 'orbit':
      return { eye: turned(eye, target, move.angle * part), target };
    case 'pan':
      return { eye, target: turned(target, eye, move.angle * part) };
    case 'dolly':
      return { eye: moved(eye, directionOf(eye, target), move.distance * part), target };
    case 'crane':
      return { eye: moved(eye, UP, move.distance * part), target };
    case 'track':
      return { eye: moved(eye, move.by, part), target: moved(target, move.by, part) };
    default:
      return refuse("A shot's kind", KINDS, (move as CameraMove).kind);
  }
}

const KINDS = 'static, orbit, pan, dolly, crane, track, flyover or path';
const UP: Vector = [0, 1, 0];

const moved = (point: Vector, by: Vector, times: number): Vector =>
  mapVector((axis) => point[axis] + by[axis] * times);

function directionOf(from: Vector, to: Vector): Vector {
  const way = moved(to, from, -1);
  return mapVector((axis) => way[axis] / (Math.hypot(...way) || 1));
}

function turned(point: Vector, centre: Vector, degrees: number): Vector {
  const [x, y, z] = moved(point, centre, -1);
  const [sin, cos] = [Math.sin, Math.cos].map((of) => of((degrees * Math.PI) / 180));
  return moved(centre, [x * cos + z * sin, y, z * cos - x * sin], 1);
}
