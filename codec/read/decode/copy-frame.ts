import { sizeOf, type Size } from '../../size.js';
import type { Orientation } from '../mp4/orientation.js';

/** Software decoders give planar frames. The rest live on the GPU. */
export const isInMemory = (frame: VideoFrame): boolean => frame.format?.startsWith('I4') ?? false;

/**
 * A frame with the same picture that holds none of its decoder's buffers.
 * The caller closes both frames.
 */
export async function copyFrame(frame: VideoFrame): Promise<VideoFrame> {
  const size = sizeOf(frame);
  // Reading back from the GPU is slow, and impossible when a frame has no format.
  if (!isInMemory(frame)) return drawScaled(frame, size, size);
  const { width: codedWidth, height: codedHeight } = frame.visibleRect!;
  const init = { format: frame.format!, codedWidth, codedHeight, ...appearanceOf(frame, size) };
  return withPlanes(frame, (buffer, layout) => new VideoFrame(buffer, { ...init, layout }));
}

/**
 * Copying twice, through this buffer into a frame from Chrome's own pool, is several times quicker
 * than copying once into fresh memory, whose every page has to be mapped.
 */
let spare: ArrayBuffer | undefined;

/** Lends `use` the pixels of a frame that is in memory. */
export async function withPlanes<T>(
  frame: VideoFrame,
  use: (buffer: ArrayBuffer, layout: PlaneLayout[]) => T,
): Promise<T> {
  const size = frame.allocationSize();
  const buffer = spare && spare.byteLength >= size ? spare : new ArrayBuffer(size);
  spare = undefined;
  const layout = await frame.copyTo(buffer);
  spare = buffer;
  return use(buffer, layout);
}

type Appearance = Omit<VideoFrameBufferInit, 'format' | 'codedWidth' | 'codedHeight'> & Orientation;

/** What makes a new frame look like this one, displayed at `size`. */
export function appearanceOf(frame: VideoFrame, { width, height }: Size): Appearance {
  const { rotation, flip, timestamp } = frame as VideoFrame & Orientation;
  const [displayWidth, displayHeight] = rotation % 180 === 0 ? [width, height] : [height, width];
  const colorSpace = frame.colorSpace.toJSON();
  return { displayWidth, displayHeight, rotation, flip, colorSpace, timestamp };
}

let scratch: OffscreenCanvasRenderingContext2D | undefined;

/** A frame as an upright bitmap of any size. The caller closes both. */
export function bitmapOf(frame: VideoFrame, { width, height }: Size): ImageBitmap {
  if (!scratch || scratch.isContextLost()) {
    scratch = new OffscreenCanvas(1, 1).getContext('2d', { alpha: false })!;
  }
  const { canvas } = scratch;
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
  scratch.imageSmoothingQuality = width < frame.visibleRect!.width ? 'medium' : 'low';
  scratch.drawImage(frame, 0, 0, width, height);
  return canvas.transferToImageBitmap();
}

/** A copy through a canvas, which has the `stored` size and is displayed at another. */
export function drawScaled(frame: VideoFrame, stored: Size, displayed: Size): VideoFrame {
  const bitmap = bitmapOf(frame, stored);
  const copy = new VideoFrame(bitmap, {
    timestamp: frame.timestamp,
    alpha: 'discard',
    displayWidth: displayed.width,
    displayHeight: displayed.height,
  });
  bitmap.close();
  return copy;
}
