import type { Size } from '../../../core/size.js';
import { BT709 } from '../../colour.js';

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
  colorSpace = BT709,
): VideoFrame {
  const area = stride * height;
  return new VideoFrame(planes, {
    format: 'I420',
    codedWidth: width,
    codedHeight: height,
    colorSpace,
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

/** A copy of the frame that is tagged with the BT.601 matrix. The caller closes both frames. */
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

/** Converters work on eight pixels at a time. */
export const strideFor = ({ width }: Size): number => Math.ceil(width / 8) * 8;
