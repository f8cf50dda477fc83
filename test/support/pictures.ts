// Reads pictures back with the browser's own 2D canvas.

import { expect } from 'chai';

export const RED = [200, 40, 40];
export const GREEN = [40, 200, 40];
export const BLUE = [40, 40, 200];
export const GREY = [128, 128, 128];
/** The `colours-*` videos, in reading order. */
export const QUADRANTS = [RED, GREEN, BLUE, GREY];

export function pixelsOf(source, width = source.width, height = source.height) {
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  context.drawImage(source, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);
  return (x, y) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
}

/** The number that the bars across the top of a test video spell. */
export function numberDrawnIn(source) {
  const at = pixelsOf(source, 100, 48);
  let number = 0;
  for (let bit = 0; bit < 20; bit++) if (at(bit * 5 + 2, 2)[1] > 128) number += 2 ** bit;
  return number;
}

/** Closes the frame. */
export async function numberOf(pendingFrame) {
  const frame = await pendingFrame;
  const number = numberDrawnIn(frame);
  frame.close();
  return number;
}

export function quadrantsOf(source) {
  const at = pixelsOf(source, 16, 16);
  return [at(4, 4), at(12, 4), at(4, 12), at(12, 12)].map((pixel) => pixel.slice(0, 3));
}

export function expectColours(actual, expected, levels) {
  const flat = expected.flat();
  const worst = Math.max(...actual.flat().map((value, i) => Math.abs(value - (flat[i] ?? value))));
  expect(worst, `${JSON.stringify(actual)} against ${JSON.stringify(expected)}`).to.be.at.most(
    levels,
  );
}

/** The Adler-32 sum of a frame's planes, as ffmpeg's framecrc computes it. Closes the frame. */
export async function sumOf(pendingFrame) {
  const frame = await pendingFrame;
  const bytes = new Uint8Array(frame.allocationSize());
  await frame.copyTo(bytes);
  frame.close();
  let low = 0;
  let high = 0;
  for (let i = 0; i < bytes.length; i++) {
    low = (low + bytes[i]) % 65521;
    high = (high + low) % 65521;
  }
  return high * 65536 + low;
}
