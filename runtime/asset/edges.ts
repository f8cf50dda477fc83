// The rules for a clip's edges. An asset knows its video's usual rate and not each frame's time,
// so here frames lie on an even grid.

import { clamp } from '../../core/numbers.js';
import { TOLERANCE } from '../../core/time.js';
import type { Clip, VideoAsset } from './asset.js';

type Grid = Pick<VideoAsset, 'duration' | 'frameRate'>;
export type Edges = Pick<Clip, 'start' | 'end'>;

const MILLISECOND = 0.001;

export const toMilliseconds = (seconds: number): number => Math.round(seconds * 1000) / 1000 + 0;

/** An edge that is a frame's start, rounded, as that start. */
export function unrounded({ frameRate }: Grid, edge: number): number {
  const frameStart = Math.round(edge * frameRate) / frameRate;
  return Math.abs(frameStart - edge) <= TOLERANCE ? frameStart : edge;
}

/** Whether a stretch is a frame long, give or take the rounding of its edges, and holds one. */
export function holdsAFrame({ duration, frameRate }: Grid, start: number, end: number): boolean {
  const frameAt = (time: number): number => Math.floor((time + TOLERANCE) * frameRate);
  const long = end - start >= Math.min(duration, 1 / frameRate) - 2 * TOLERANCE;
  return long && start < end && (end >= duration || frameAt(end) > frameAt(start));
}

/**
 * The nearest edges that a clip may have, as they are stored. If it would be too short, the edge
 * named by `yielding` gives way, and the other only where the video ends.
 */
export function fitEdges(video: Grid, edges: Edges, yielding: keyof Edges): Edges {
  const { duration, frameRate } = video;
  // The video's own end is seldom a whole millisecond: rounded, it would lie outside the video
  // or lose the last frame.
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
