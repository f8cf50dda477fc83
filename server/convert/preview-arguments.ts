import type { Size } from '../../core/size.js';
import { input, words } from '../ffmpeg/run.js';
import { TAGS } from './colour.js';
import { GOP_FRAMES } from './plan.js';

/** How a preview's frames are encoded. */
export interface PreviewQuality {
  longestSide: number;
  crf: number;
  gopFrames: number;
}

/**
 * A preview uses the first of these that fits its budget. The GOP grows early, because a video with a low bitrate for
 * its size is mostly still. Capping the bitrate instead would turn such frames grey.
 */
export const PREVIEW_QUALITIES: PreviewQuality[] = [
  { longestSide: 320, crf: 30, gopFrames: GOP_FRAMES },
  { longestSide: 320, crf: 34, gopFrames: 2 * GOP_FRAMES },
  { longestSide: 240, crf: 34, gopFrames: 4 * GOP_FRAMES },
  { longestSide: 160, crf: 35, gopFrames: 8 * GOP_FRAMES },
];

const PIXELS_AT_1080P = 1920 * 1080;
/** The fraction that a preview may add to a 1080p file. A smaller video's preview is as large, so it may add more. */
const SHARE = { at1080p: 0.03, most: 0.15 };
/** The preview of a small video may always add this much, however short the video is. */
const MIN_BUDGET_BYTES = 32 * 1024;

export function previewSize({ width, height }: Size, { longestSide }: PreviewQuality): Size {
  const scale = Math.min(1 / 2, longestSide / Math.max(width, height));
  const even = (length: number): number => Math.max(2, 2 * Math.round((length * scale) / 2));
  return { width: even(width), height: even(height) };
}

/** How many bytes a preview may add to a video of this size. */
export function previewBudget({ width, height }: Size, bytes: number): number {
  const smaller = Math.max(1, PIXELS_AT_1080P / (width * height));
  const share = bytes * Math.min(SHARE.most, SHARE.at1080p * smaller);
  return smaller > 2 ? Math.max(share, MIN_BUDGET_BYTES) : share;
}

export function previewFilter(video: Size, quality = PREVIEW_QUALITIES[0]): string {
  const { width, height } = previewSize(video, quality);
  return `scale=${width}:${height}:flags=area,setsar=1`;
}

/** The arguments of the output that holds a preview's frames. `-bsf` drops the SEI in which x264 lists its settings. */
export function previewOutput(path: string, { crf, gopFrames } = PREVIEW_QUALITIES[0]): string[] {
  const encoder = words(`
    -c:v libx264 -preset veryfast -crf ${crf} -profile:v high -threads 1
    -g ${gopFrames} -keyint_min ${gopFrames} -sc_threshold 0 -bf 0
    -bsf:v filter_units=remove_types=6`);
  return [
    ...encoder,
    ...TAGS,
    ...words('-map_metadata -1 -map_chapters -1 -movflags +faststart -f mp4 -y'),
    `file:${path}`,
  ];
}

/** The arguments that encode a preview from the converted video, or from a preview of higher quality. */
export function previewArguments(
  video: Size,
  quality: PreviewQuality,
  files: { source: string; target: string },
  threads: number,
): string[] {
  return [
    ...['-threads', String(threads), ...input(files.source)],
    ...words(`-map 0:v:0 -vf ${previewFilter(video, quality)} -fps_mode passthrough`),
    ...previewOutput(files.target, quality),
  ];
}
