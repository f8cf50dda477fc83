import type { VideoInfo } from '../../../codec/video-record.js';
import { TAGS, words, type Files } from '../arguments.js';
import { input } from '../ffmpeg.js';
import { GROUP_FRAMES } from '../plan.js';

type Size = Pick<VideoInfo, 'width' | 'height'>;

const LONGEST_SIDE = 320;
const PIXELS_AT_1080P = 1920 * 1080;
/** A preview may add this share to a 1080p video. It is the same picture in a smaller video, so there it may add more. */
const SHARE = { at1080p: 0.03, most: 0.15 };

export function previewSize({ width, height }: Size): Size {
  const scale = Math.min(1 / 2, LONGEST_SIDE / Math.max(width, height));
  const even = (length: number): number => Math.max(2, 2 * Math.round((length * scale) / 2));
  return { width: even(width), height: even(height) };
}

/** How many bytes a preview may add to a video of this size. */
export function previewBudget({ width, height }: Size, bytes: number): number {
  const larger = Math.max(1, PIXELS_AT_1080P / (width * height));
  return bytes * Math.min(SHARE.most, SHARE.at1080p * larger);
}

/** The arguments that encode every frame of a converted video small, in about `bytes` at most. */
export function previewArguments(
  size: Size,
  limit: { bytes: number; seconds: number },
  files: Files,
  threads: number,
): string[] {
  // The encoder can spend its buffer and the rate for the whole length. Both count in kilobits.
  const kilobits = (limit.bytes * 8) / 1000;
  const buffer = Math.max(1, Math.floor(Math.min(0.2 * kilobits, 1_000_000)));
  const rate = Math.max(1, Math.floor((0.75 * kilobits) / limit.seconds));
  return [
    ...words(`-filter_threads 1 -threads ${threads}`),
    ...input(files.source),
    ...words(`
      -map 0:v:0 -vf scale=${size.width}:${size.height}:flags=area,setsar=1 -fps_mode passthrough
      -c:v libx264 -preset veryfast -crf 30 -maxrate ${rate}k -bufsize ${buffer}k -profile:v high
      -g ${GROUP_FRAMES} -keyint_min ${GROUP_FRAMES} -sc_threshold 0 -bf 0 -threads 1
      -bsf:v filter_units=remove_types=6`),
    ...TAGS,
    ...words('-movflags +faststart -f mp4 -y'),
    `file:${files.target}`,
  ];
}
