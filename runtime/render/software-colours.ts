// Without a GPU, Chrome converts video to RGB with libyuv, which limits the weight of U in blue to 2. Limited-range BT.709
// needs 2.112, so blue falls up to 5 % short of its distance from luma.
// Putting that right takes a pass over the pixels, so by default it is done only while a movie or an export is written.

import { BT709 } from '../../codec/colour.js';

/** What blue's distance from luma lacks, as a fraction of it. */
const SHORTFALL = 2.1124 / 2 - 1;
/** The same for a luma that is computed from the faulty blue, and the weights of red and green in it, in 65536ths. */
const GAIN = (SHORTFALL / (1 + 0.0722 * SHORTFALL)) * 65_536;
const [RED, GREEN, BLUE] = [-0.2126, -0.7152, 1 - 0.0722].map((weight) =>
  Math.round(weight * GAIN),
);

let writers = 0;
let isFaulty: boolean | undefined;

/** Has 2D renderers correct the colours of video until the returned function is called. */
export function useExactColours(): () => void {
  writers++;
  return () => void writers--;
}

export function needsCorrection(
  { format, colorSpace }: VideoFrame,
  isWanted = writers > 0,
): boolean {
  const isAffected =
    /^(I4|NV12)/.test(format ?? '') &&
    colorSpace.matrix === 'bt709' &&
    colorSpace.primaries === 'bt709' &&
    !colorSpace.fullRange;
  return isWanted && isAffected && (isFaulty ??= drawsFaultyBlue());
}

export function correctBlue({ data }: ImageData): void {
  for (let i = 0; i < data.length; i += 4)
    data[i + 2] += (RED * data[i] + GREEN * data[i + 1] + BLUE * data[i + 2] + 0x8000) >> 16;
}

/** Draws a blue of 191, which the faulty conversion makes 182. A small canvas would never be on the GPU. */
function drawsFaultyBlue(): boolean {
  const side = 256;
  const planes = new Uint8Array(side * side * 1.5)
    .fill(28)
    .fill(212, side * side)
    .fill(120, side * side * 1.25);
  const frame = new VideoFrame(planes, {
    format: 'I420',
    codedWidth: side,
    codedHeight: side,
    colorSpace: BT709,
    timestamp: 0,
  });
  const context = new OffscreenCanvas(side, side).getContext('2d', { willReadFrequently: false })!;
  context.drawImage(frame, 0, 0);
  frame.close();
  return context.getImageData(0, 0, 1, 1).data[2] < 186;
}
