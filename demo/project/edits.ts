import { clipEnd, setKey, timeOnCurve } from 'framewell';
import type { ClipId, Curve, CurveKey, VideoAsset } from 'framewell';
import { FPS, lengthOf, toFrames, TRACKS } from './project.js';
import type { Item, MusicItem, Project, TitleItem, ClipItem } from './project.js';

const FRAME = 1 / FPS;
const AUDIO_DEFAULTS = { volume: 1, soundIn: 0, soundOut: 0 };

/** Adds the entry, or replaces the entry that has the same id. */
function put<T extends { id: string }>(list: readonly T[], entry: T): T[] {
  return list.some(({ id }) => id === entry.id)
    ? list.map((old) => (old.id === entry.id ? entry : old))
    : [...list, entry];
}

export const withAsset = (project: Project, asset: VideoAsset): Project => ({
  ...project,
  assets: put(project.assets, asset),
});

export const withItem = (project: Project, item: Item): Project => ({
  ...project,
  items: put(project.items, item),
});

export const withoutItem = (project: Project, id: string): Project => ({
  ...project,
  items: project.items.filter((item) => item.id !== id),
});

export function clipLength(asset: VideoAsset, id: ClipId | null): number {
  const clip = asset.clips.find((each) => each.id === id) ?? { start: 0, end: 0 };
  return clipEnd(asset, clip) - clip.start;
}

/** A new item, placed at the end of the first track. */
export function newVideoItem(project: Project, asset: VideoAsset, clip: ClipId | null): ClipItem {
  const length = Math.max(FRAME, Math.floor(clipLength(asset, clip) * FPS + 0.02) / FPS);
  const at = lengthOf({ items: project.items.filter(({ track }) => track === 0) });
  const look = { fadeIn: 0, fadeOut: 0, tint: '#ffffff', look: 'none' } as const;
  return {
    kind: 'video',
    ...placed('video', at, length),
    asset: asset.id,
    clip,
    curve: STEADY,
    ...look,
    ...AUDIO_DEFAULTS,
  };
}

export function newTitle(at: number): TitleItem {
  return {
    kind: 'title',
    ...placed('title', at, 2),
    text: 'Title',
    size: 0.12,
    fadeIn: 0.3,
    fadeOut: 0.3,
  };
}

export function newMusic(name: string, src: string, length: number): MusicItem {
  return {
    kind: 'music',
    ...placed('music', 0, length),
    name,
    src,
    offset: 0,
    ...AUDIO_DEFAULTS,
    volume: 0.8,
  };
}

function placed(
  kind: Item['kind'],
  at: number,
  length: number,
): Pick<Item, 'id' | 'track' | 'at' | 'length'> {
  const track = TRACKS.findIndex((each) => each.kind === kind);
  return {
    id: crypto.randomUUID(),
    track,
    at: toFrames(at),
    length: Math.max(FRAME, toFrames(length)),
  };
}

export function moved(item: Item, seconds: number, track = item.track): Item {
  return {
    ...item,
    at: Math.max(0, toFrames(item.at + seconds)),
    track: TRACKS[track]?.kind === item.kind ? track : item.track,
  };
}

/** Moves one edge, and leaves what is seen and heard at each time as it was. */
export function trimmed(item: Item, edge: 'start' | 'end', seconds: number): Item {
  if (edge === 'end') return { ...item, length: Math.max(FRAME, toFrames(item.length + seconds)) };
  const earliest = -Math.min(item.at, item.kind === 'music' ? item.offset : Infinity);
  const by = toFrames(Math.min(Math.max(seconds, earliest), item.length - FRAME));
  const place = { at: toFrames(item.at + by), length: toFrames(item.length - by) };
  if (item.kind === 'title') return { ...item, ...place };
  if (item.kind === 'music')
    return { ...item, ...place, offset: Math.max(0, toFrames(item.offset + by)) };
  return {
    ...item,
    ...place,
    curve: item.curve.map((key) => ({ ...key, at: toFrames(key.at - by) })),
  };
}

/** A curve length that is enough for any trim. Past the end of its clip, an item holds the last frame. */
const FAR = 4 * 3600;

const line = (from: CurveKey, to: Omit<CurveKey, 'ease'>): Curve => setKey([from], to);

const STEADY = line({ at: 0, time: 0, ease: 'linear' }, { at: FAR, time: FAR });

/** The clip time at which the trimmed item starts, or at which it ends if that is earlier. */
function firstOf({ curve, length }: ClipItem, last: number): number {
  return toFrames(Math.min(last, ...[0, length - FRAME].map((at) => timeOnCurve(curve, at))));
}

/** Preset speed curves. `last` is the time of the clip's last frame. */
export const SPEEDS: Record<string, (item: ClipItem, last: number) => Curve> = {
  Normal: (item, last) => STEADY.map((key) => ({ ...key, at: key.at - firstOf(item, last) })),
  Ramp: (item, last) =>
    line({ at: 0, time: firstOf(item, last), ease: 'ease-in' }, { at: item.length, time: last }),
  Still: ({ curve }) => setKey([], { at: 0, time: timeOnCurve(curve, 0) }),
  Reverse(item, last) {
    const from = Math.min(last, firstOf(item, last) + item.length - FRAME);
    return line({ at: 0, time: from, ease: 'linear' }, { at: from, time: 0 });
  },
};
