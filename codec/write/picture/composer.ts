import { fitInside, type Box, type Size } from '../../../core/size.js';
import { sizeOf } from '../../frame-size.js';
import { isUpright } from './i420.js';

/** A mouse pointer to draw in. */
export interface Pointer {
  /** An SVG path, with its hot spot at `hotSpot`. */
  path: string;
  hotSpot: [x: number, y: number];
  /** The position, as fractions of the source's width and height, and one path unit as a fraction of its width. */
  x: number;
  y: number;
  unit: number;
}

/** Brings any frame to 8-bit RGB at the take's size: fitted, centred on black, with the pointer. */
export class Composer {
  readonly #size: Size;
  readonly #inSoftware: boolean;
  #context?: OffscreenCanvasRenderingContext2D;

  constructor(size: Size, inSoftware: boolean) {
    this.#size = size;
    this.#inSoftware = inSoftware;
  }

  /** The caller closes both frames. */
  compose(frame: VideoFrame, pointer?: Pointer): VideoFrame {
    if (this.#fits(sizeOf(frame)) && !pointer && isPlainRgb(frame)) return frame.clone();
    const { context, box } = this.#paint(frame, false);
    if (pointer) drawPointer(context, pointer, box);
    return new VideoFrame(context.canvas, { timestamp: 0, alpha: 'discard' });
  }

  /** Like `compose`, but on a transparent background. The result's colours are not premultiplied. */
  withAlpha(frame: VideoFrame | ImageBitmap): VideoFrame {
    const { width: codedWidth, height: codedHeight } = this.#size;
    const { data } = this.#paint(frame, true).context.getImageData(0, 0, codedWidth, codedHeight);
    return new VideoFrame(data, { format: 'RGBA', codedWidth, codedHeight, timestamp: 0 });
  }

  /** Whether no scaling is needed. One extra row or column is cropped, since scaling by a pixel would blur the frame. */
  #fits(own: Size): boolean {
    const { width, height } = this.#size;
    return [own.width - width, own.height - height].every((over) => over === 0 || over === 1);
  }

  #paint(
    frame: VideoFrame | ImageBitmap,
    alpha: boolean,
  ): { context: OffscreenCanvasRenderingContext2D; box: Box } {
    if (!this.#context || this.#context.isContextLost()) {
      const options = { alpha, willReadFrequently: this.#inSoftware || alpha };
      this.#context = new OffscreenCanvas(this.#size.width, this.#size.height).getContext(
        '2d',
        options,
      )!;
    }
    const context = this.#context;
    const own = sizeOf(frame);
    const box = this.#fits(own) ? { x: 0, y: 0, ...own } : fitInside(own, this.#size);
    context.reset();
    context.imageSmoothingQuality = own.width > 2 * box.width ? 'medium' : 'low';
    context.drawImage(frame, box.x, box.y, box.width, box.height);
    return { context, box };
  }
}

function isPlainRgb(frame: VideoFrame): boolean {
  return (
    (frame.format === 'RGBX' || frame.format === 'BGRX') &&
    frame.colorSpace.primaries === 'bt709' &&
    frame.displayWidth === frame.visibleRect!.width &&
    frame.displayHeight === frame.visibleRect!.height &&
    isUpright(frame)
  );
}

function drawPointer(context: OffscreenCanvasRenderingContext2D, pointer: Pointer, box: Box): void {
  const path = new Path2D(pointer.path);
  context.translate(box.x + pointer.x * box.width, box.y + pointer.y * box.height);
  context.scale(pointer.unit * box.width, pointer.unit * box.width);
  context.translate(-pointer.hotSpot[0], -pointer.hotSpot[1]);
  // The same style as the cursors' SVG files.
  Object.assign(context, { fillStyle: '#fff', strokeStyle: '#000', lineJoin: 'round' });
  context.fill(path);
  context.stroke(path);
}
