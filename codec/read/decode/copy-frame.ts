import type { Orientation } from '../mp4/orientation.js';

/**
 * A frame with the same picture that holds none of its decoder's buffers.
 * The caller closes both frames.
 */
export async function copyFrame(frame: VideoFrame): Promise<VideoFrame> {
  // Software decoders give planar frames. The rest live on the GPU, where reading back is slow,
  // and impossible when they have no format.
  return frame.format?.startsWith('I4') ? copyInMemory(frame, frame.format) : copyOnGpu(frame);
}

/**
 * Copying twice, through this buffer into a frame from Chrome's own pool, is several times quicker
 * than copying once into fresh memory, whose every page has to be mapped.
 */
let spare: ArrayBuffer | undefined;

async function copyInMemory(frame: VideoFrame, format: VideoPixelFormat): Promise<VideoFrame> {
  const { width, height } = frame.visibleRect!;
  const { rotation, flip, displayWidth, displayHeight } = frame as VideoFrame & Orientation;
  const onItsSide = rotation % 180 !== 0;
  const size = frame.allocationSize();
  const buffer = spare && spare.byteLength >= size ? spare : new ArrayBuffer(size);
  spare = undefined;
  const init = {
    format,
    layout: await frame.copyTo(buffer),
    codedWidth: width,
    codedHeight: height,
    displayWidth: onItsSide ? displayHeight : displayWidth,
    displayHeight: onItsSide ? displayWidth : displayHeight,
    rotation,
    flip,
    colorSpace: frame.colorSpace.toJSON(),
    timestamp: frame.timestamp,
  };
  spare = buffer;
  return new VideoFrame(buffer, init);
}

let scratch: OffscreenCanvasRenderingContext2D | undefined;

function copyOnGpu(frame: VideoFrame): VideoFrame {
  if (!scratch || scratch.isContextLost()) {
    scratch = new OffscreenCanvas(1, 1).getContext('2d', { alpha: false })!;
  }
  const { canvas } = scratch;
  if (canvas.width !== frame.displayWidth) canvas.width = frame.displayWidth;
  if (canvas.height !== frame.displayHeight) canvas.height = frame.displayHeight;
  scratch.drawImage(frame, 0, 0);
  const bitmap = canvas.transferToImageBitmap();
  const copy = new VideoFrame(bitmap, { timestamp: frame.timestamp, alpha: 'discard' });
  bitmap.close();
  return copy;
}
