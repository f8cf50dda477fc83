// The rules for a clip's edges. An asset has only a frame rate, not each frame's time, so frames count as evenly spaced.

import { clamp } from '../../core/numbers.js';
import { TOLERANCE } from '../../core/time.js';
import type { Clip, VideoAsset } from './asset.js';

type Grid = Pick<VideoAsset, 'duration' | 'frameRate'>;
export type Edges = Pick<Clip, 'start' | 'end'>;

const MILLISECOND = 0.001;

export const toMilliseconds = (seconds: number): number => Math.round(seconds * 1000) / 1000 + 0;

/** If an edge is a frame's start rounded to the millisecond, returns the exact start. Otherwise returns the edge. */
export function unrounded({ frameRate }: Grid, edge: number): number {
  const frameStart = Math.round(edge * frameRate) / frameRate;
  return Math.abs(frameStart - edge) <= TOLERANCE ? frameStart : edge;
}

/** How long a player shows a clip: from the start of its first frame to the end of its last. */
export function lengthShown({ duration, frameRate }: Grid, { start, end }: Edges): number {
  const frameStart = (time: number): number =>
    Math.floor((time + TOLERANCE) * frameRate) / frameRate;
  return (end === 0 ? duration : frameStart(end)) - frameStart(start);
}

/** Whether a range is at least a frame long, allowing for the rounding of its edges, and includes a frame. */
export function holdsAFrame({ duration, frameRate }: Grid, start: number, end: number): boolean {
  const frameAt = (time: number): number => Math.floor((time + TOLERANCE) * frameRate);
  const long = end - start >= Math.min(duration, 1 / frameRate) - 2 * TOLERANCE;
  return long && start < end && (end >= duration || frameAt(end) > frameAt(start));
}

/**
 * The nearest valid edges, in their stored form. If the clip would be too short, the `yielding` edge moves. The other
 * edge moves only if that is not enough.
 */
export function fitEdges(video: Grid, edges: Edges, yielding: keyof Edges): Edges {
  const { duration, frameRate } = video;
  // The video's end is seldom a whole millisecond. Rounding it would overshoot the video or lose the last frame.
  const asEnd = (time: number): number =>
    toMilliseconds(time) >= duration - TOLERANCE ? duration : toMilliseconds(time);
  let start = toMilliseconds(clamp(edges.start, 0, duration));
  let end = asEnd(clamp(edges.end, 0, duration));

  const lengthen = (): void => {
    if (holdsAFrame(video, start, end)) return;
    end = asEnd(unrounded(video, start) + 1 / frameRate);
    while (end < duration && !holdsAFrame(video, start, end)) end = asEnd(end + MILLISECOND);
  };
  if (yielding === 'end') lengthen();
  if (!holdsAFrame(video, start, end)) {
    start = toMilliseconds(Math.max(0, unrounded(video, end) - 1 / frameRate));
    while (start > 0 && !holdsAFrame(video, start, end))
      start = toMilliseconds(start - MILLISECOND);
    lengthen();
  }
  return { start, end: end === duration ? 0 : end };
}
