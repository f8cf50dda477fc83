import { lastAtMost, span } from '../../../core/numbers.js';

/** How a reader has been moving through a video. */
export interface AccessPattern {
  readonly frame: number;
  /** 0 after a jump. */
  readonly direction: -1 | 0 | 1;
  /** How many moves the reader has made since it last stepped backwards. */
  readonly sinceBackward: number;
  /** Where the last few jumps started from. */
  readonly origins: readonly number[];
}

/** The frames to have ready. */
export interface PrefetchPlan {
  /** Frames that someone is waiting for or showing. They stay cached even if that exceeds the budget. */
  need: number[];
  /** Likely to be needed next, the soonest first. */
  ahead: number[];
  /** Whether to copy the frames, so that they can stay cached after they have been shown. */
  copy: boolean;
  /** Whether the reader is heading forwards. */
  forwards: boolean;
  /** Whether the reader is moving through the video, which gives it priority for a decoder. */
  playing: boolean;
  /** Whether the reader uses its frames in order and closes each one, as a player does. */
  inOrder?: boolean;
}

export const NO_PLAN: PrefetchPlan = {
  need: [],
  ahead: [],
  copy: false,
  forwards: false,
  playing: false,
};

export const AT_REST: AccessPattern = {
  frame: -Infinity,
  direction: 0,
  sinceBackward: Infinity,
  origins: [],
};

/** A move of more frames than this is a jump, which does not predict the next move. */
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
    origins:
      direction === 0
        ? [pattern.frame, ...pattern.origins].slice(0, JUMPS_REMEMBERED)
        : pattern.origins,
  };
}

/** Plans for a reader that may keep `room` frames of a video. */
export function planFor(
  { frame, direction, sinceBackward, origins }: AccessPattern,
  { frameCount, keyFrames }: { frameCount: number; keyFrames: Uint32Array },
  room: number,
): PrefetchPlan {
  let last = frame;
  if (direction > 0) last = Math.min(frame + FRAMES_AHEAD, frameCount - 1);
  if (direction < 0) last = prefetchStart(keyFrames, frame, room);
  const [, ...ahead] = span(frame, last);
  // A copy costs a third as much as decoding a frame, so frames are copied only for a reader that revisits them.
  const copy = room > 1 && (sinceBackward < SCRUB_MOVES || origins.includes(frame));
  return { need: [frame], ahead, copy, forwards: direction > 0, playing: direction !== 0 };
}

/**
 * The earliest frame to prefetch when going backwards from `frame`. Each pass of the decoder starts at a keyframe, so
 * the result moves by whole runs and not frame by frame. A run is a GOP, or as much of one as fills half of `room`: one
 * run is shown while the run before it is decoded.
 */
export function prefetchStart(keyFrames: Uint32Array, frame: number, room: number): number {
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
