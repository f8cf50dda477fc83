import type { ClipId, Curve, VideoAsset } from 'framewell';

export const FPS = 30;
export const SIZE = { width: 1280, height: 720 };

/** In drawing order: a later track covers an earlier one. */
export const TRACKS = [
  { name: 'Video 1', kind: 'video' },
  { name: 'Video 2', kind: 'video' },
  { name: 'Titles', kind: 'title' },
  { name: 'Music', kind: 'music' },
] as const;

export const LOOKS = ['none', 'noir', 'vignette', 'prism'] as const;

interface Timed {
  readonly id: string;
  readonly track: number;
  readonly at: number;
  readonly length: number;
}

/** How many seconds the picture takes to fade in and to fade out. */
interface Fading {
  readonly fadeIn: number;
  readonly fadeOut: number;
}

interface Audible {
  readonly volume: number;
  readonly soundIn: number;
  readonly soundOut: number;
}

export interface ClipItem extends Timed, Fading, Audible {
  readonly kind: 'video';
  readonly asset: string;
  readonly clip: ClipId | null;
  /** Maps the item's own time to the clip's time. */
  readonly curve: Curve;
  readonly tint: string;
  readonly look: (typeof LOOKS)[number];
}

export interface TitleItem extends Timed, Fading {
  readonly kind: 'title';
  readonly text: string;
  /** The height of a line, as a fraction of the canvas's height. */
  readonly size: number;
}

export interface MusicItem extends Timed, Audible {
  readonly kind: 'music';
  readonly name: string;
  /** A URL, or `library:<id>` in the browser's music library. */
  readonly src: string;
  /** Where in the file it starts. */
  readonly offset: number;
}

export type Item = ClipItem | TitleItem | MusicItem;

/** Plain JSON, changed only by functions that return a new one. */
export interface Project {
  readonly version: 1;
  readonly name: string;
  readonly assets: readonly VideoAsset[];
  readonly items: readonly Item[];
}

export const EMPTY: Project = { version: 1, name: 'Untitled', assets: [], items: [] };

export const toFrames = (seconds: number): number => Math.round(seconds * FPS) / FPS;

export const endOf = ({ at, length }: Item): number => toFrames(at + length);

export const lengthOf = ({ items }: Pick<Project, 'items'>): number =>
  Math.max(0, ...items.map(endOf));

export const assetOf = ({ assets }: Project, item: ClipItem): VideoAsset =>
  assets.find(({ id }) => id === item.asset)!;

export const usesOf = (project: Project, src: string): ClipItem[] =>
  project.items
    .filter((item) => item.kind === 'video')
    .filter((item) => assetOf(project, item).src === src);

export function labelOf(project: Project, item: Item): string {
  if (item.kind !== 'video') return item.kind === 'title' ? item.text : item.name;
  const { name, clips } = assetOf(project, item);
  const clip = clips.find(({ id }) => id === item.clip);
  return item.clip === null || clip ? clip?.name || name : `a clip of ${name}`;
}
