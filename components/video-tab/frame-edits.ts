// Clip edits that snap to a video's own frames. An edge is numbered as the frame that starts on it.

import { clamp } from '../../core/numbers.js';
import type { Timeline } from '../../codec/read/timeline.js';
import type { Clip, VideoAsset } from '../../runtime/asset/asset.js';
import { trimClip } from '../../runtime/asset/clips.js';
import { ClipRange } from '../../runtime/playback/clip-range.js';

export type Side = 'start' | 'end';

export function edgesOf(timeline: Timeline, clip: Clip | undefined): Record<Side, number> {
  const { first, last } = new ClipRange(timeline, clip, false);
  return { start: first, end: last + 1 };
}

export function nearestEdge(timeline: Timeline, time: number): number {
  const frame = timeline.frameAt(time);
  return time > (timeline.startOf(frame) + timeline.startOf(frame + 1)) / 2 ? frame + 1 : frame;
}

/** Moves one edge, but no closer than a frame to the other. */
export function withEdge(
  timeline: Timeline,
  asset: VideoAsset,
  clip: Clip,
  side: Side,
  edge: number,
): VideoAsset {
  const { start, end } = edgesOf(timeline, clip);
  const allowed =
    side === 'start' ? clamp(edge, 0, end - 1) : clamp(edge, start + 1, timeline.frameCount);
  if (allowed === { start, end }[side]) return asset;
  return trimClip(asset, clip.id, { [side]: timeline.startOf(allowed) });
}

/** Moves a clip to start on an edge, or as near to it as its length allows. */
export function movedTo(
  timeline: Timeline,
  asset: VideoAsset,
  clip: Clip,
  edge: number,
): VideoAsset {
  const { first, duration } = new ClipRange(timeline, clip, false);
  const allowed = clamp(edge, 0, timeline.frameAt(timeline.duration - duration));
  if (allowed === first) return asset;
  const start = timeline.startOf(allowed);
  const end = timeline.startOf(Math.max(allowed + 1, nearestEdge(timeline, start + duration)));
  return trimClip(asset, clip.id, { start, end });
}
