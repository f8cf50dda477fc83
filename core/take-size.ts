import { fitInside, type Size } from './size.js';

export const HEIGHTS = { '720p': 720, '1080p': 1080, '1440p': 1440, '4k': 2160 } as const;
export const LARGEST: Size = { width: 3840, height: 2160 };
/** Encoders take nothing smaller. */
export const SHORTEST_SIDE = 16;

export type Resolution = 'source' | keyof typeof HEIGHTS;

export const RESOLUTIONS = ['source', ...Object.keys(HEIGHTS)] as Resolution[];

/** The size of a take of `source` at a resolution: the source's shape, with even sides, and at most 3840×2160. */
export function takeSize(source: Size, resolution: Resolution): Size {
  const scale = resolution === 'source' ? 1 : HEIGHTS[resolution] / source.height;
  const wanted = { width: source.width * scale, height: source.height * scale };
  const tooLarge = wanted.width > LARGEST.width + 1 || wanted.height > LARGEST.height + 1;
  const { width, height } = tooLarge ? fitInside(source, LARGEST) : wanted;
  // An odd side is rounded down, so that the source is cropped by a pixel instead of scaled.
  const even = (side: number): number => Math.max(SHORTEST_SIDE, 2 * Math.round(side / 2 - 0.001));
  return { width: even(width), height: even(height) };
}
