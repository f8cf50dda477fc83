// Clip edits that snap to a video's own frames. Edge n is the boundary at which frame n starts.

import { clamp } from '../../core/numbers.js';
import { trimClip, type Clip, type Video, type VideoAsset } from '../../runtime/index.js';

export type Side = 'start' | 'end';

export function edgesOf(video: Video, clip: Clip | undefined): Record<Side, number> {
  const { first, last } = video.framesOf(clip);
  return { start: first, end: last + 1 };
}

export function nearestEdge(video: Video, time: number): number {
  const frame = video.frameIndexAt(time);
  return time > (video.timeOf(frame) + video.timeOf(frame + 1)) / 2 ? frame + 1 : frame;
}

/** Moves one edge, but no closer than a frame to the other. */
export function withEdge(
  video: Video,
  asset: VideoAsset,
  clip: Clip,
  side: Side,
  edge: number,
): VideoAsset {
  const { start, end } = edgesOf(video, clip);
  const allowed =
    side === 'start' ? clamp(edge, 0, end - 1) : clamp(edge, start + 1, video.frameCount);
  if (allowed === { start, end }[side]) return asset;
  return trimClip(asset, clip.id, { [side]: video.timeOf(allowed) });
}

/** Moves a clip to start on an edge, or as near to it as its length allows. */
export function movedTo(video: Video, asset: VideoAsset, clip: Clip, edge: number): VideoAsset {
  const { first, last } = video.framesOf(clip);
  const duration = video.timeOf(last + 1) - video.timeOf(first);
  const allowed = clamp(edge, 0, video.frameIndexAt(video.duration - duration));
  if (allowed === first) return asset;
  const start = video.timeOf(allowed);
  const end = video.timeOf(Math.max(allowed + 1, nearestEdge(video, start + duration)));
  return trimClip(asset, clip.id, { start, end });
}
