import { FramewellError } from '../../errors.js';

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

/** 46 hours at 60 fps. */
const MAX_SAMPLES = 10_000_000;

export function checkSampleCount(count: number): void {
  if (count <= MAX_SAMPLES) return;
  const message = 'The video has more than 10 million frames. Split it into shorter ones.';
  throw new FramewellError('too-large', message);
}
