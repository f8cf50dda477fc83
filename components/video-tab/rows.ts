import { clipEnd, type Clip, type ClipId, type VideoAsset } from '../../runtime/index.js';

/** The clips in the order that they start. */
export function inOrder({ clips }: VideoAsset): Clip[] {
  return clips.toSorted((a, b) => a.start - b.start);
}

/** Puts each clip in the first row of the strip where it overlaps no other. */
export function stackClips(asset: VideoAsset): { rowOf: Map<ClipId, number>; rows: number } {
  const rowEnds: number[] = [];
  const rowOf = new Map<ClipId, number>();
  for (const clip of inOrder(asset)) {
    const free = rowEnds.findIndex((end) => end <= clip.start);
    const row = free < 0 ? rowEnds.length : free;
    rowEnds[row] = clipEnd(asset, clip);
    rowOf.set(clip.id, row);
  }
  return { rowOf, rows: Math.max(1, rowEnds.length) };
}
