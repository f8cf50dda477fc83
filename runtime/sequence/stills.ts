// The pictures of image items and of items that the host draws.

import { chunksOf, openBytes } from '../../codec/read/bytes/open-bytes.js';
import { badArgument, FramewellError, messageOf } from '../../core/errors.js';
import { fitInside, type Size } from '../../core/size.js';
import { locateOriginal, type Locator } from '../library/locate.js';
import type { DrawItem, DrawnItem, Sequence } from './sequence.js';

export interface LoadedImage {
  bitmap: ImageBitmap;
  opaque: boolean;
}

/** A camera's photo takes 100 MB or more, so larger images are scaled down to fit this, or the sequence if that is larger. */
const LONGEST_SIDE = 4096;
/** The largest texture that every WebGPU device takes. */
const LONGEST_DRAWN = 8192;

/** The caller closes the bitmap. */
export async function loadImage(
  src: string,
  sequence: Size,
  library: Locator | undefined,
  signal: AbortSignal,
): Promise<LoadedImage> {
  const location = await locateOriginal(src, library);
  const bytes = await openBytes(location, signal);
  const file = new Blob(await chunksOf(bytes, { start: 0, end: bytes.size }, signal));
  const whole = await createImageBitmap(file).catch((cause: unknown) => {
    const message = `"${location.name ?? src}" is not an image that this browser can read, such as a PNG or a JPEG.`;
    throw new FramewellError('unsupported-container', message, { cause });
  });
  const side = Math.max(LONGEST_SIDE, sequence.width, sequence.height);
  const { width: resizeWidth, height: resizeHeight } = fitInside(whole, {
    width: side,
    height: side,
  });
  const bitmap =
    resizeWidth < whole.width
      ? await createImageBitmap(whole, {
          resizeWidth,
          resizeHeight,
          resizeQuality: 'high',
        }).finally(() => whole.close())
      : whole;
  return { bitmap, opaque: isOpaque(bitmap) };
}

/** Has the host draw an item, with `scale` pixels for each of the sequence's. The caller closes the bitmap. */
export function drawItem(
  draw: DrawItem,
  item: DrawnItem,
  time: number,
  sequence: Size,
  scale = 1,
): ImageBitmap {
  const { width, height } = item.position ?? sequence;
  const fitting = Math.min(scale, LONGEST_DRAWN / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.ceil(width * fitting), Math.ceil(height * fitting));
  const context = canvas.getContext('2d')!;
  context.scale(canvas.width / width, canvas.height / height);
  try {
    draw(context, item, time);
  } catch (cause) {
    throw new FramewellError(
      'scene-failed',
      `Drawing the item "${item.id}" failed: ${messageOf(cause)}`,
      { cause },
    );
  }
  return canvas.transferToImageBitmap();
}

export function checkDrawFunction({ items }: Sequence, draw: DrawItem | undefined): void {
  const drawn = items.find(({ kind }) => kind === 'drawn');
  if (drawn && typeof draw !== 'function')
    throw badArgument(
      `The item "${drawn.id}" is drawn by the host, so the sequence needs a \`draw\` function.`,
    );
}

function isOpaque(bitmap: ImageBitmap): boolean {
  const context = new OffscreenCanvas(64, 64).getContext('2d', { willReadFrequently: true })!;
  context.imageSmoothingQuality = 'medium';
  context.drawImage(bitmap, 0, 0, 64, 64);
  return context.getImageData(0, 0, 64, 64).data.every((value, i) => i % 4 < 3 || value === 255);
}
