// A picture as 8-bit I420 in one array, with no padding, and the changes that an export makes to one without RGB.

import { rotatedSize, type Orientation } from '../../../core/formats/orientation.js';
import type { Size } from '../../../core/size.js';
import { asYuvColour, sameYuv, type YuvColour } from '../../colour.js';

export type I420Planes = Uint8Array<ArrayBuffer>;

/** The array is a whole number of 32-bit words long. */
export const newPlanes = ({ width, height }: Size): I420Planes =>
  new Uint8Array(Math.ceil((width * height * 1.5) / 4) * 4);

/** Whether `readPlanes` can read a frame. */
export const isYuv = (frame: VideoFrame): boolean =>
  /^(NV12|I4\d\d(P1\d)?)$/.test(frame.format ?? '') && asYuvColour(frame.colorSpace) !== undefined;

/** The size of a frame's planes once they are upright. An odd row or column is left out. */
export function planeSize(frame: VideoFrame): Size {
  const { width, height } = frame.visibleRect!;
  return rotatedSize({ width: width & ~1, height: height & ~1 }, frame as VideoFrame & Orientation);
}

/** Reads a frame into `planes`: upright, as 8-bit 4:2:0, and in `colour`. */
export async function readPlanes(
  frame: VideoFrame,
  planes: I420Planes,
  colour: YuvColour,
): Promise<void> {
  const { rotation = 0, flip = false } = frame as VideoFrame & Partial<Orientation>;
  const { x, y, width, height } = frame.visibleRect!;
  const rect = { x, y, width: width & ~1, height: height & ~1 };
  const size = planeSize(frame);
  if (frame.format === 'I420' && !rotation && !flip) await frame.copyTo(planes, { rect });
  else await resample(frame, rect, { rotation, flip }, planes);
  recolour(planes, size, asYuvColour(frame.colorSpace)!, colour);
}

async function resample(
  frame: VideoFrame,
  rect: Size,
  { rotation, flip }: Orientation,
  planes: I420Planes,
): Promise<void> {
  const format = frame.format as string;
  const depth = Number(/P(\d+)/.exec(format)?.[1] ?? 8);
  const buffer = new ArrayBuffer(frame.allocationSize({ rect }));
  const layout = await frame.copyTo(buffer, { rect });
  const samples = depth > 8 ? new Uint16Array(buffer) : new Uint8Array(buffer);
  const target = new Uint8ClampedArray(planes.buffer);
  const isInterleaved = format === 'NV12';
  let at = 0;
  for (const plane of [0, 1, 2]) {
    const { offset, stride } = layout[Math.min(plane, layout.length - 1)];
    const row = stride / samples.BYTES_PER_ELEMENT;
    const [width, height] = plane ? [rect.width / 2, rect.height / 2] : [rect.width, rect.height];
    // Chroma that has more samples than 4:2:0 is averaged with its neighbour to the right, and the one below.
    const right = plane && format.startsWith('I444') ? 1 : 0;
    const below = plane && /^I4(22|44)/.test(format) ? row : 0;
    const [across, down] = [1 + right + Number(plane > 0 && isInterleaved), row + below];

    // A rotation and a flip only change where the reading starts and how it steps.
    const walks = {
      0: [0, across, down],
      90: [(height - 1) * down, -down, across],
      180: [(height - 1) * down + (width - 1) * across, -across, -down],
      270: [(width - 1) * across, down, -across],
    };
    const [corner, step, rowStep] = walks[rotation as keyof typeof walks];
    const upright = rotatedSize({ width, height }, { rotation, flip });
    const start =
      offset / samples.BYTES_PER_ELEMENT + Number(isInterleaved && plane === 2) + corner;
    const [first, next] = flip ? [start + (upright.width - 1) * step, -step] : [start, step];
    const scale = 1 / 2 ** (depth - 6);
    for (let y = 0; y < upright.height; y++) {
      for (let x = 0, i = first + y * rowStep; x < upright.width; x++, i += next)
        target[at++] =
          (samples[i] + samples[i + right] + samples[i + below] + samples[i + right + below]) *
          scale;
    }
  }
}

/** How much red and blue there is in luma, and how luma and chroma are scaled to bytes. */
function codingOf({
  matrix,
  fullRange,
}: YuvColour): Record<'red' | 'blue' | 'black' | 'luma' | 'chroma', number> {
  const [red, blue] = matrix === 'bt709' ? [0.2126, 0.0722] : [0.299, 0.114];
  return {
    red,
    blue,
    ...(fullRange ? { black: 0, luma: 255, chroma: 255 } : { black: 16, luma: 219, chroma: 224 }),
  };
}

/** Y, U and V as bytes with fractions, for red, green and blue from 0 to 1. */
export function toYuv(colour: YuvColour): (r: number, g: number, b: number) => number[] {
  const { red, blue, black, luma, chroma } = codingOf(colour);
  return (r, g, b) => {
    const y = red * r + (1 - red - blue) * g + blue * b;
    return [
      black + luma * y,
      128 + (chroma * (b - y)) / (2 - 2 * blue),
      128 + (chroma * (r - y)) / (2 - 2 * red),
    ];
  };
}

/** Changes the matrix and the range. It is one linear map, so no colour is clipped to RGB's gamut on the way. */
export function recolour(
  planes: I420Planes,
  { width, height }: Size,
  from: YuvColour,
  to: YuvColour,
): void {
  if (sameYuv(from, to)) return;
  const { red, blue, black, luma, chroma } = codingOf(from);
  const convert = (y: number, u: number, v: number): number[] => {
    const grey = (y - black) / luma;
    const [r, b] = [
      grey + ((v - 128) / chroma) * (2 - 2 * red),
      grey + ((u - 128) / chroma) * (2 - 2 * blue),
    ];
    return toYuv(to)(r, (grey - red * r - blue * b) / (1 - red - blue), b);
  };
  const [y0, u0, v0] = convert(0, 0, 0);
  const [[yy], [yu, uu, vu], [yv, uv, vv]] = [
    convert(1, 0, 0),
    convert(0, 1, 0),
    convert(0, 0, 1),
  ].map(([y, u, v]) => [y - y0, u - u0, v - v0]);

  const bytes = new Uint8ClampedArray(planes.buffer);
  const area = width * height;
  for (let row = 0, at = area; row < area; row += 2 * width) {
    for (let i = row; i < row + width; i += 2, at++) {
      const u = bytes[at];
      const v = bytes[at + area / 4];
      const shift = y0 + yu * u + yv * v;
      bytes[at] = u0 + uu * u + uv * v;
      bytes[at + area / 4] = v0 + vu * u + vv * v;
      bytes[i] = shift + yy * bytes[i];
      bytes[i + 1] = shift + yy * bytes[i + 1];
      bytes[i + width] = shift + yy * bytes[i + width];
      bytes[i + width + 1] = shift + yy * bytes[i + width + 1];
    }
  }
}

export function fillBlack(planes: I420Planes, { width, height }: Size, colour: YuvColour): void {
  planes.fill(codingOf(colour).black, 0, width * height).fill(128, width * height);
}

/** Draws `over` onto `planes`, four bytes at a time. */
export function blend(planes: I420Planes, over: I420Planes, alpha: number): void {
  const [below, above] = [new Int32Array(planes.buffer), new Int32Array(over.buffer)];
  const part = Math.round(alpha * 256);
  const mix = (a: number, b: number): number =>
    Math.imul(a & 0xff00ff, 256 - part) + Math.imul(b & 0xff00ff, part) + 0x800080;
  for (let i = 0; i < below.length; i++) {
    const a = below[i];
    const b = above[i];
    below[i] = ((mix(a, b) >>> 8) & 0xff00ff) | (mix(a >>> 8, b >>> 8) & 0xff00ff00);
  }
}
