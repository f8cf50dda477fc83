import { fitInside, type Box, type Size } from '../../size.js';
import { isUpright } from './i420.js';

/** A mouse pointer to draw in. */
export interface Pointer {
  /** An SVG path, with its hot spot at `hotSpot`. */
  path: string;
  hotSpot: [x: number, y: number];
  /** Where it points and how long one unit of the path is, as parts of the source's width and height. */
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
    const { width, height } = this.#size;
    const own = { width: frame.displayWidth, height: frame.displayHeight };
    // An odd last row or column is cut off, because scaling by one pixel would blur all others.
    const fits = [own.width - width, own.height - height].every((over) => over === 0 || over === 1);
    if (fits && !pointer && isPlainRgb(frame)) return frame.clone();

    if (!this.#context || this.#context.isContextLost()) {
      const options = { alpha: false, willReadFrequently: this.#inSoftware };
      this.#context = new OffscreenCanvas(width, height).getContext('2d', options)!;
    }
    const context = this.#context;
    const box = fits ? { x: 0, y: 0, ...own } : fitInside(own, this.#size);
    context.reset();
    context.imageSmoothingQuality = own.width > 2 * box.width ? 'medium' : 'low';
    context.drawImage(frame, box.x, box.y, box.width, box.height);
    if (pointer) drawPointer(context, pointer, box);
    return new VideoFrame(context.canvas, { timestamp: frame.timestamp, alpha: 'discard' });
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
  // As the SVG files paint it.
  Object.assign(context, { fillStyle: '#fff', strokeStyle: '#000', lineJoin: 'round' });
  context.fill(path);
  context.stroke(path);
}
