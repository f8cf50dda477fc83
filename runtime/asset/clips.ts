import { badArgument } from '../../core/errors.js';
import { clamp } from '../../core/numbers.js';
import { randomId } from '../../core/random-id.js';
import { checkTime } from '../../core/time.js';
import { unusedName } from '../../core/unused-name.js';
import { clipEnd, findClip, type Clip, type ClipId, type VideoAsset } from './asset.js';
import { fitEdges, holdsAFrame, toMilliseconds, unrounded, type Edges } from './edges.js';

/** Appends a clip to `clips`. Without `start` and `end` it covers the whole video. They are swapped if reversed. */
export function addClip(asset: VideoAsset, clip: Partial<Clip> = {}): VideoAsset {
  const { start = 0, end = 0 } = clip;
  [start, end].forEach(checkTime);
  const [from, to] = [start, clipEnd(asset, { end })].sort((a, b) => a - b);
  const edges = fitEdges(asset, { start: from, end: to }, 'end');
  return { ...asset, clips: [...asset.clips, { ...identify(asset, clip), ...edges }] };
}

/** Gives a clip a new name. */
export function renameClip(asset: VideoAsset, id: ClipId, name: string): VideoAsset {
  return changeClip(asset, findClip(asset, id), { name: checkedText('name', name) });
}

/** Moves a clip by `seconds`, keeping its length and staying inside the video. */
export function moveClip(asset: VideoAsset, id: ClipId, seconds: number): VideoAsset {
  checkTime(seconds);
  const clip = findClip(asset, id);
  // Starts from the unrounded frame times, or rounding errors would add up over many moves.
  const start = unrounded(asset, clip.start);
  const end = clip.end === 0 ? asset.duration : unrounded(asset, clip.end);
  const shift = clamp(seconds, -start, asset.duration - end);
  const edges = fitEdges(asset, { start: start + shift, end: end + shift }, 'end');
  return changeClip(asset, clip, edges);
}

/** Moves one edge or both. An edge stops at the video's start or end, and stays at least a frame from the other edge. */
export function trimClip(asset: VideoAsset, id: ClipId, edges: Partial<Edges>): VideoAsset {
  const clip = findClip(asset, id);
  const { start = clip.start, end = clip.end } = edges;
  [start, end].forEach(checkTime);
  const yielding = edges.end === undefined ? 'start' : 'end';
  const fitted = fitEdges(asset, { start, end: clipEnd(asset, { end }) }, yielding);
  return changeClip(asset, clip, fitted);
}

/** Splits a clip at a time in the video. The first part keeps the id; the second follows it in `clips`. */
export function splitClip(
  asset: VideoAsset,
  id: ClipId,
  seconds: number,
  second: Partial<Pick<Clip, 'id' | 'name'>> = {},
): VideoAsset {
  checkTime(seconds);
  const clip = findClip(asset, id);
  const at = toMilliseconds(seconds);
  if (!holdsAFrame(asset, clip.start, at) || !holdsAFrame(asset, at, clipEnd(asset, clip))) {
    const message = `"${clip.name}" cannot be split at ${at} s: each part needs at least a frame.`;
    throw badArgument(message);
  }
  const parts = [
    { ...clip, end: at },
    { ...clip, ...identify(asset, second), start: at },
  ];
  return { ...asset, clips: asset.clips.flatMap((other) => (other === clip ? parts : other)) };
}

/** Removes a clip. */
export function removeClip(asset: VideoAsset, id: ClipId): VideoAsset {
  const clip = findClip(asset, id);
  return { ...asset, clips: asset.clips.filter((other) => other !== clip) };
}

/** An edit that changes nothing returns the same asset, so that it need not become an undo step. */
function changeClip(asset: VideoAsset, clip: Clip, change: Partial<Clip>): VideoAsset {
  if (Object.entries(change).every(([key, value]) => clip[key as keyof Clip] === value))
    return asset;
  return { ...asset, clips: asset.clips.with(asset.clips.indexOf(clip), { ...clip, ...change }) };
}

function identify(asset: VideoAsset, given: Partial<Clip>): Pick<Clip, 'id' | 'name'> {
  const { id = randomId(), name = unusedName(asset.clips, (count) => `Clip ${count}`) } = given;
  if (id === '' || asset.clips.some((clip) => clip.id === id))
    throw badArgument(`The clip id "${id}" is empty or already taken.`);
  return { id: checkedText('id', id), name: checkedText('name', name) };
}

function checkedText(field: string, value: unknown): string {
  if (typeof value === 'string') return value;
  throw badArgument(`A clip's ${field} must be text.`);
}
