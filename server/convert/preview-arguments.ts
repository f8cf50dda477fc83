import type { VideoInfo } from '../../codec/video-record.js';
import { input, words } from './ffmpeg.js';
import { TAGS } from './filters.js';
import { GROUP_FRAMES } from './plan.js';

type Size = Pick<VideoInfo, 'width' | 'height'>;

const LONGEST_SIDE = 320;
const PIXELS_AT_1080P = 1920 * 1080;
/** A preview may add this share to a 1080p video. It is the same picture in a smaller video, so there it may add more. */
const SHARE = { at1080p: 0.03, most: 0.15 };
/** A small, short video may always add this much, or its preview would show nothing. */
const TRIFLE_BYTES = 32 * 1024;

export function previewSize({ width, height }: Size): Size {
  const scale = Math.min(1 / 2, LONGEST_SIDE / Math.max(width, height));
  const even = (length: number): number => Math.max(2, 2 * Math.round((length * scale) / 2));
  return { width: even(width), height: even(height) };
}

/** How many bytes a preview may add to a video of this size. */
export function previewBudget({ width, height }: Size, bytes: number): number {
  const smaller = Math.max(1, PIXELS_AT_1080P / (width * height));
  const share = bytes * Math.min(SHARE.most, SHARE.at1080p * smaller);
  return smaller > 2 ? Math.max(share, TRIFLE_BYTES) : share;
}

export function previewFilter(video: Size): string {
  const { width, height } = previewSize(video);
  return `scale=${width}:${height}:flags=area,setsar=1`;
}

/** The arguments of an output that holds a preview's pictures. */
export function previewOutput(path: string): string[] {
  const encoder = words(`
    -c:v libx264 -preset veryfast -crf 30 -profile:v high -threads 1
    -g ${GROUP_FRAMES} -keyint_min ${GROUP_FRAMES} -sc_threshold 0 -bf 0
    -bsf:v filter_units=remove_types=6`);
  return [
    ...encoder,
    ...TAGS,
    ...words('-map_chapters -1 -movflags +faststart -f mp4 -y'),
    `file:${path}`,
  ];
}

/** The arguments that make a preview's pictures of at most about `bytes`, from the converted video or from larger ones. */
export function limitedPreviewArguments(
  video: VideoInfo,
  bytes: number,
  files: { source: string; target: string },
  threads: number,
): string[] {
  // The encoder can spend its buffer and the rate for the whole length. Both count in kilobits.
  const kilobits = (bytes * 8) / 1000;
  const buffer = Math.max(1, Math.floor(Math.min(0.2 * kilobits, 1_000_000)));
  const rate = Math.max(1, Math.floor((0.75 * kilobits) / video.duration));
  return [
    ...['-threads', String(threads), ...input(files.source)],
    ...words(
      `-map 0:v:0 -vf ${previewFilter(video)} -fps_mode passthrough -maxrate ${rate}k -bufsize ${buffer}k`,
    ),
    ...previewOutput(files.target),
  ];
}
