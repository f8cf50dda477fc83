import { clamp, span } from '../../core/numbers.js';
import { prefetchStart, type PrefetchPlan } from '../../codec/read/frames/prefetch.js';
import type { ClipRange } from './clip-range.js';

/** Where a player stands and how it is moving. */
export interface Heading {
  frame: number;
  direction: 1 | -1;
  /** A multiple of real time. 0 for a player that stands still. */
  speed: number;
  /** The speed that a player which stands still will start at. 1 by default. */
  startSpeed?: number;
  /** Whether it has gone backwards lately. */
  scrubbing: boolean;
  /** Whether nothing is to be decoded ahead until `frame` has come. */
  targetOnly?: boolean;
}

interface GopLayout {
  frameRate: number;
  keyFrames: Uint32Array;
}

/** How far ahead forward play is decoded: enough to ride out a keyframe on a busy machine. */
const SECONDS_AHEAD = 0.15;
const MAX_AHEAD = 24;

/**
 * The frames to have ready for a player that may keep `room` of them. Going forwards the plan keeps all that
 * it has `reached`: those are the decoder's own frames, and getting one back would mean decoding its GOP again.
 */
export function prefetchPlan(
  heading: Heading,
  range: ClipRange,
  video: GopLayout,
  room: number,
  reached = 0,
): PrefetchPlan {
  const { frame, direction, speed, startSpeed, scrubbing } = heading;
  const playing = speed > 0;
  let last;
  if (heading.targetOnly) {
    last = frame;
  } else if (direction < 0) {
    last = Math.max(range.first, prefetchStart(video.keyFrames, frame, room));
  } else {
    const count = clamp(
      Math.ceil(video.frameRate * (speed || startSpeed || 1) * SECONDS_AHEAD),
      2,
      MAX_AHEAD,
    );
    // A message to the worker is most of what a draw costs, so the reach grows a few frames at once.
    const batch = playing ? count >> 1 : 1;
    const reach = Math.ceil((frame + count) / batch) * batch;
    const fitting = frame + clamp(room - 1, playing ? 2 : 0, reach - frame);
    // A player that stands still gives frames up when memory is short, since it would never pass them.
    const isShort = !playing && reached - frame >= room;
    last = Math.min(range.last, isShort ? fitting : Math.max(reached, fitting));
  }
  // Slow motion may be about to reverse, and leaves time to copy the frames that it passes.
  const mayReturn = direction < 0 || scrubbing || (playing && speed < 0.85);
  const shortLoop = range.loop && range.last - range.first < Math.min(room / 2, MAX_AHEAD);
  return {
    need: [frame],
    ahead: span(frame, last).slice(1),
    copy: room > 1 && (mayReturn || shortLoop),
    forwards: direction > 0 && last > frame,
    playing,
    inOrder: true,
  };
}
