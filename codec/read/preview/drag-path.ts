import { clamp, nearestFirst } from '../../../core/numbers.js';

/** The position and velocity of a player that is being dragged. */
export interface DragPosition {
  frame: number;
  /** False once the time has slowed or stopped. */
  moving: boolean;
  /** In frames a millisecond. */
  velocity: number;
  /** The first and last frames of the player's clip. */
  first: number;
  last: number;
}

interface StillFrames {
  keyFrames: Uint32Array;
  /** Whether previews can also be made of the frames between keyframes. */
  everyFrame: boolean;
}

export const DRAW_MS = 1000 / 60;

/** The frames that the drag will reach in `draws` screen refreshes, starting `lead` milliseconds from now. */
export function framesOnPath(
  drag: DragPosition,
  stills: StillFrames,
  lead: number,
  draws: number,
): number[] {
  const { frame, velocity, first, last } = drag;
  // At one GOP per refresh or faster, the nearest keyframe is as good as the exact frame, and far cheaper.
  const gopFrames = stills.keyFrames.at(1) ?? Infinity;
  const isSlow = stills.everyFrame && Math.abs(velocity) * DRAW_MS < gopFrames;
  const frames = Array.from({ length: draws }, (_, draw) => {
    const expected = clamp(Math.round(frame + velocity * (lead + draw * DRAW_MS)), first, last);
    return isSlow ? expected : keyFramesNear(drag, stills.keyFrames, expected).next().value;
  });
  return [...new Set(frames)].filter((each) => each !== undefined);
}

/** The clip's keyframes, the nearest to `frame` first. */
export function* keyFramesNear(
  { first, last }: DragPosition,
  keyFrames: Uint32Array,
  frame: number,
): Generator<number, undefined> {
  for (const key of nearestFirst(keyFrames, frame)) {
    if (key >= first && key <= last) yield key;
    else if (Math.abs(key - frame) > last - first) return;
  }
}
