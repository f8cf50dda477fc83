import { lastAtMost, span } from '../../../core/numbers.js';

/** How a reader has been moving through a video. */
export interface AccessPattern {
  readonly frame: number;
  /** 0 after a jump. */
  readonly direction: -1 | 0 | 1;
  /** Moves since the last one backwards. */
  readonly sinceBackward: number;
  /** Where the last few jumps started from. */
  readonly jumpOrigins: readonly number[];
}

/** The frames to have ready. */
export interface PrefetchPlan {
  /** Someone is waiting for these or showing them. They are kept whatever the budget. */
  need: number[];
  /** Likely to be needed next, the soonest first. */
  ahead: number[];
  /** Whether frames are worth a copy, to stay cached after they have been shown. */
  keep: boolean;
  /** Whether the reader is heading forwards. */
  onward: boolean;
  /** Whether it is on the move, and so has first claim to a decoder. */
  playing: boolean;
  /** Whether it uses its frames in order and lets go of each, as a player does. */
  inOrder?: boolean;
}

export const NO_PLAN: PrefetchPlan = {
  need: [],
  ahead: [],
  keep: false,
  onward: false,
  playing: false,
};

export const AT_REST: AccessPattern = {
  frame: -Infinity,
  direction: 0,
  sinceBackward: Infinity,
  jumpOrigins: [],
};

/** A longer move is a jump, which says nothing about the next. */
const MAX_STEP = 12;
/** For this many moves after going backwards, a reader is taken to be scrubbing. */
const SCRUB_MOVES = 60;
const JUMPS_REMEMBERED = 16;
const FRAMES_AHEAD = 2;
const FRAMES_BEHIND = 10;
const MAX_RUN_FRAMES = 120;

export function patternAfter(pattern: AccessPattern, frame: number): AccessPattern {
  const move = frame - pattern.frame;
  if (move === 0) return pattern;
  const direction = Math.abs(move) > MAX_STEP ? 0 : move > 0 ? 1 : -1;
  return {
    frame,
    direction,
    sinceBackward: direction < 0 ? 0 : pattern.sinceBackward + 1,
    jumpOrigins:
      direction === 0
        ? [pattern.frame, ...pattern.jumpOrigins].slice(0, JUMPS_REMEMBERED)
        : pattern.jumpOrigins,
  };
}

/** Plans for a reader that may keep `room` frames of a video. */
export function planFor(
  { frame, direction, sinceBackward, jumpOrigins }: AccessPattern,
  { frameCount, keyFrames }: { frameCount: number; keyFrames: Uint32Array },
  room: number,
): PrefetchPlan {
  let last = frame;
  if (direction > 0) last = Math.min(frame + FRAMES_AHEAD, frameCount - 1);
  if (direction < 0) last = reachBack(keyFrames, frame, room);
  const [, ...ahead] = span(frame, last);
  // A copy costs a third of a decoded frame, so only a reader that comes back gets one.
  const keep = room > 1 && (sinceBackward < SCRUB_MOVES || jumpOrigins.includes(frame));
  return { need: [frame], ahead, keep, onward: direction > 0, playing: direction !== 0 };
}

/**
 * The earliest frame to have ready when going backwards from `frame`.
 *
 * Each pass of the decoder starts at a keyframe, so the reach must grow by whole stretches and
 * not frame by frame. A stretch is a group of pictures, or as much of one as fills half the room:
 * one stretch is shown while the one before it is decoded.
 */
export function reachBack(keyFrames: Uint32Array, frame: number, room: number): number {
  const length = Math.min(MAX_RUN_FRAMES, Math.max(1, Math.floor(room / 2)));
  const sinceKeyframe = (n: number): number => n - (keyFrames[lastAtMost(keyFrames, n)] ?? 0);
  const runStart = (inside: number): number => inside - (sinceKeyframe(inside) % length);
  let reach = runStart(frame);
  while (reach > 0) {
    const further = runStart(reach - 1);
    if (frame - further >= room) break;
    reach = further;
    // The longer the next pass will take, the earlier it starts.
    if (frame - reach >= Math.max(FRAMES_BEHIND, sinceKeyframe(reach - 1) / 2)) break;
  }
  return reach;
}
