import { FramewellError } from '../../../core/errors.js';

export const CONVERT = 'Convert it first, to an MP4 with H.264.';

export function cutOff(): FramewellError {
  return new FramewellError(
    'cut-off',
    'The file is cut off: it was not recorded, copied or downloaded to its end. Get the whole file.',
  );
}

export function damagedIndex(cause?: unknown): FramewellError {
  const message = 'The index of the file is damaged. Get another copy, or try converting it.';
  return new FramewellError('damaged', message, { cause });
}

export function noPicture(): FramewellError {
  const message = 'The file holds no moving picture, only sound or other data. Choose a video.';
  return new FramewellError('no-picture', message);
}

const CODEC_NAMES: [pattern: RegExp, name: string][] = [
  [/^avc/, 'a kind of H.264'],
  [/^(hvc|hev|dvh)/, 'HEVC (H.265)'],
  [/^av01/, 'AV1'],
  [/^vp09/, 'VP9'],
  [/^ap(c.|4.)/, 'ProRes'],
  [/^(mp4v|V_MPEG4.ISO.A?SP)/, 'MPEG-4 Part 2'],
  [/^[sh]263/, 'H.263'],
  [/^(jpeg|mjp|V_MJPEG)/, 'Motion JPEG'],
  [/^rle /, 'QuickTime Animation'],
  [/^encv/, 'copy protection'],
];

export function unsupportedCodec(codec: string): FramewellError {
  const name = CODEC_NAMES.find(([pattern]) => pattern.test(codec))?.[1] ?? 'a codec';
  const message = `The video uses ${name} (${codec}), which this browser cannot decode. ${CONVERT}`;
  return new FramewellError('unsupported-codec', message);
}

/** 46 hours at 60 fps. */
export const MAX_SAMPLES = 10_000_000;

export function checkSampleCount(count: number): void {
  if (count <= MAX_SAMPLES) return;
  const message = 'The video has more than 10 million frames. Split it into shorter ones.';
  throw new FramewellError('too-large', message);
}
