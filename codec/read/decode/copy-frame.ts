import type { Orientation } from '../../../core/formats/orientation.js';
import type { Size } from '../../../core/size.js';
import { sizeOf } from '../../frame-size.js';

/** Software decoders give planar frames in main memory. All other frames are on the GPU. */
export const isInMemory = (frame: VideoFrame): boolean => frame.format?.startsWith('I4') ?? false;

/** A copy that holds none of the decoder's buffers. The caller closes both frames. */
export async function copyFrame(frame: VideoFrame): Promise<VideoFrame> {
  const size = sizeOf(frame);
  // Reading back from the GPU is slow (https://github.com/w3c/webcodecs/issues/523), and throws when a frame has no
  // format (https://github.com/Vanilagy/mediabunny/issues/256).
  if (!isInMemory(frame)) return drawScaled(frame, size, size);
  const { width: codedWidth, height: codedHeight } = frame.visibleRect!;
  const init = { format: frame.format!, codedWidth, codedHeight, ...appearanceOf(frame, size) };
  return withPlanes(frame, (buffer, layout) => new VideoFrame(buffer, { ...init, layout }));
}

/** Copying through this buffer into Chrome's frame pool is several times quicker than mapping fresh memory's pages. */
let spare: ArrayBuffer | undefined;

/** Lends `use` a buffer of at least `size` bytes. */
export async function withBuffer<T>(
  size: number,
  use: (buffer: ArrayBuffer) => Promise<T>,
): Promise<T> {
  const buffer = spare && spare.byteLength >= size ? spare : new ArrayBuffer(size);
  spare = undefined;
  const result = await use(buffer);
  spare = buffer;
  return result;
}

/** Lends `use` the pixels of a frame that is in main memory. */
export function withPlanes<T>(
  frame: VideoFrame,
  use: (buffer: ArrayBuffer, layout: PlaneLayout[]) => T,
): Promise<T> {
  return withBuffer(frame.allocationSize(), async (buffer) =>
    use(buffer, await frame.copyTo(buffer)),
  );
}

type Appearance = Omit<VideoFrameBufferInit, 'format' | 'codedWidth' | 'codedHeight'> & Orientation;

/** The options that make a new VideoFrame look like `frame`, displayed at the given size. */
export function appearanceOf(frame: VideoFrame, { width, height }: Size): Appearance {
  const { rotation, flip, timestamp } = frame as VideoFrame & Orientation;
  const [displayWidth, displayHeight] = rotation % 180 === 0 ? [width, height] : [height, width];
  const colorSpace = frame.colorSpace.toJSON();
  return { displayWidth, displayHeight, rotation, flip, colorSpace, timestamp };
}

export const hasAlpha = (frame: VideoFrame): boolean => /^I4..A/.test(frame.format ?? '');

/** One scratch canvas for opaque frames, and one for transparent frames. */
const scratches: OffscreenCanvasRenderingContext2D[] = [];

/** Draws a frame upright into `box` of a new bitmap. The caller closes the frame and the bitmap. */
export function bitmapOf(
  frame: VideoFrame,
  size: Size,
  box = { x: 0, y: 0, ...size },
): ImageBitmap {
  const alpha = hasAlpha(frame);
  let scratch = scratches[Number(alpha)];
  if (!scratch || scratch.isContextLost()) {
    scratch = scratches[Number(alpha)] = new OffscreenCanvas(1, 1).getContext('2d', { alpha })!;
  }
  const { canvas } = scratch;
  if (canvas.width !== size.width) canvas.width = size.width;
  if (canvas.height !== size.height) canvas.height = size.height;
  scratch.imageSmoothingQuality = box.width < frame.visibleRect!.width ? 'medium' : 'low';
  scratch.drawImage(frame, box.x, box.y, box.width, box.height);
  return canvas.transferToImageBitmap();
}

/** Copies a frame through a canvas. The copy has `stored` pixels, and `displayed` as its display size. */
export function drawScaled(frame: VideoFrame, stored: Size, displayed: Size): VideoFrame {
  const bitmap = bitmapOf(frame, stored);
  const copy = new VideoFrame(bitmap, {
    timestamp: frame.timestamp,
    alpha: hasAlpha(frame) ? 'keep' : 'discard',
    displayWidth: displayed.width,
    displayHeight: displayed.height,
  });
  bitmap.close();
  return copy;
}
