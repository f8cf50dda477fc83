import type { Size } from '../../size.js';

export const BT709: VideoColorSpaceInit = {
  primaries: 'bt709',
  transfer: 'bt709',
  matrix: 'bt709',
  fullRange: false,
};

/** How much of red, green and blue goes into each plane, for values from 0 to 255. */
export const WEIGHTS = {
  y: [0.2126, 0.7152, 0.0722].map((weight) => (weight * 219) / 255),
  u: [-0.114572, -0.385428, 0.5].map((weight) => (weight * 224) / 255),
  v: [0.5, -0.454153, -0.045847].map((weight) => (weight * 224) / 255),
};

/** A frame that holds a copy of three planes, whose luma rows are `stride` bytes apart. */
export function i420Frame(
  planes: AllowSharedBufferSource,
  { width, height }: Size,
  stride = width,
): VideoFrame {
  const area = stride * height;
  return new VideoFrame(planes, {
    format: 'I420',
    codedWidth: width,
    codedHeight: height,
    colorSpace: BT709,
    timestamp: 0,
    layout: [
      { offset: 0, stride },
      { offset: area, stride: stride / 2 },
      { offset: area * 1.25, stride: stride / 2 },
    ],
  });
}

export function isBt709I420(frame: VideoFrame): boolean {
  const stated = Object.entries(BT709).every(
    ([key, value]) => frame.colorSpace[key as keyof typeof BT709] === value,
  );
  return stated && frame.format === 'I420' && isUpright(frame);
}

export function isUpright(frame: VideoFrame): boolean {
  const { rotation, flip } = frame as { rotation?: number; flip?: boolean };
  return !rotation && !flip;
}

/** The same planes under another label. The caller closes both frames. */
export async function asBt601(frame: VideoFrame): Promise<VideoFrame> {
  const { width: codedWidth, height: codedHeight } = frame.visibleRect!;
  const planes = new Uint8Array(frame.allocationSize());
  await frame.copyTo(planes);
  const colorSpace = { ...BT709, matrix: 'smpte170m' } as const;
  return new VideoFrame(planes, {
    format: 'I420',
    codedWidth,
    codedHeight,
    colorSpace,
    timestamp: 0,
  });
}

/**
 * Converts 8-bit pixels of an even size. A pixel's outer two channels are weighed by one multiply,
 * as two 16-bit lanes of an integer, and luma is stored two at a time.
 */
export function pixelsToI420(
  pixels: Int32Array,
  order: 'RGB' | 'BGR',
  { width, height }: Size,
  planes: Uint8Array,
): void {
  const inOrder = (weights: number[], scale: number): number[] =>
    (order === 'RGB' ? weights : weights.toReversed()).map((weight) => Math.round(weight * scale));
  const [y0, y1, y2] = inOrder(WEIGHTS.y, 256);
  const [u0, u1, u2] = inOrder(WEIGHTS.u, 16_384);
  const [v0, v1, v2] = inOrder(WEIGHTS.v, 16_384);
  const outerWeights = (y0 << 16) | y2;
  const pairs = new Uint16Array(planes.buffer, planes.byteOffset, (width * height) / 2);
  const vAfterU = (width * height) / 4;

  for (let row = 0, chroma = width * height; row < height; row += 2) {
    for (let at = row * width, end = at + width; at < end; at += 2, chroma++) {
      const a = pixels[at];
      const b = pixels[at + 1];
      const c = pixels[at + width];
      const d = pixels[at + width + 1];
      pairs[at >> 1] = luma(a, outerWeights, y1) | (luma(b, outerWeights, y1) << 8);
      pairs[(at + width) >> 1] = luma(c, outerWeights, y1) | (luma(d, outerWeights, y1) << 8);

      const outer = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff);
      const green = ((a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00)) >> 8;
      const first = outer & 0xffff;
      const last = outer >> 16;
      // 128.5 in the top half.
      planes[chroma] =
        (Math.imul(first, u0) + Math.imul(green, u1) + Math.imul(last, u2) + 0x808000) >> 16;
      planes[chroma + vAfterU] =
        (Math.imul(first, v0) + Math.imul(green, v1) + Math.imul(last, v2) + 0x808000) >> 16;
    }
  }
}

function luma(pixel: number, outerWeights: number, greenWeight: number): number {
  const outer = Math.imul(pixel & 0xff00ff, outerWeights);
  // 16.5 in the top byte.
  return (outer + Math.imul(pixel & 0xff00, greenWeight << 8) + 0x10800000) >>> 24;
}
