import type { Size } from '../size.js';

/** As in WebCodecs: rotate clockwise, then mirror left to right. */
export interface Orientation {
  rotation: number;
  flip: boolean;
}

/** The combined effect of the track's display matrix and then the file's, to the nearest 90 degrees. */
export function orientationOf(
  track: ArrayLike<number>,
  file: ArrayLike<number> = [1, 0, 0, 0, 1],
): Orientation {
  // The rows (a, b) and (c, d) are where the picture's x and y axes end up.
  const entry = (row: number, column: number): number =>
    (track[row * 3] | 0) * (file[column] | 0) + (track[row * 3 + 1] | 0) * (file[3 + column] | 0);
  const [a, b, c, d] = [entry(0, 0), entry(0, 1), entry(1, 0), entry(1, 1)];
  if (a === 0 && b === 0) return { rotation: 0, flip: false };
  const flip = a * d - b * c < 0;
  const quarters = Math.round(Math.atan2(b, flip ? -a : a) / (Math.PI / 2));
  return { rotation: ((quarters + 4) % 4) * 90, flip };
}

/** Swaps width and height for a rotation of 90 or 270 degrees. It is its own inverse. */
export function rotatedSize({ width, height }: Size, { rotation }: Orientation): Size {
  return rotation % 180 === 0 ? { width, height } : { width: height, height: width };
}
