// A VideoFrame's alpha is straight, not premultiplied. Scaling such a frame mixes the colours of clear pixels into the
// edges, which gives a dark fringe if the clear pixels are black.

import type { Size } from '../../../core/size.js';

/** Most of a picture is wholly clear or wholly opaque, and is skipped in square tiles of this size. */
const TILE = 16;
const [CLEAR, MIXED, OPAQUE] = [0, 1, 2];
/** Up to this alpha, a pixel's colour cannot be seen. */
const INVISIBLE = 3;
/** Next to a pixel with less alpha than this, a fringe would be too faint to see. */
const HARD_EDGE_ALPHA = 16;
const [BLACK, WHITE, NEUTRAL] = [16, 235, 128];
const GAINS = Float32Array.from({ length: 256 }, (_, alpha) => (alpha > 0 ? 255 / alpha : 0));

interface Planes extends Size {
  y: Uint8ClampedArray;
  u: Uint8ClampedArray;
  v: Uint8ClampedArray;
  a: Uint8Array;
}

type EdgeTile = Record<'left' | 'top' | 'right' | 'bottom', number>;

/** Undoes an I420A picture's premultiplication, if any, and gives clear pixels at its edges their neighbours' colour. */
export function straightenAlpha(buffer: ArrayBuffer, size: Size, premultiplied: boolean): void {
  const { width, height } = size;
  const [luma, chroma] = [width * height, Math.ceil(width / 2) * Math.ceil(height / 2)];
  const planes = {
    width,
    height,
    y: new Uint8ClampedArray(buffer, 0, luma),
    u: new Uint8ClampedArray(buffer, luma, chroma),
    v: new Uint8ClampedArray(buffer, luma + chroma, chroma),
    a: new Uint8Array(buffer, luma + 2 * chroma, luma),
  };
  const [columns, rows] = [Math.ceil(width / TILE), Math.ceil(height / TILE)];
  const tileAt = (n: number): EdgeTile => {
    const [left, top] = [(n % columns) * TILE, Math.floor(n / columns) * TILE];
    return { left, top, right: Math.min(width, left + TILE), bottom: Math.min(height, top + TILE) };
  };
  const words = new DataView(buffer, planes.a.byteOffset, luma);
  const kinds = new Uint8Array(columns * rows).map((_, n) => kindOf(words, width, tileAt(n)));

  if (premultiplied) kinds.forEach((kind, n) => kind === MIXED && unpremultiply(planes, tileAt(n)));
  const nearColour = (n: number): boolean =>
    [n - columns, n, n + columns].some((at) => kinds[at - 1] || kinds[at] || kinds[at + 1]);
  kinds.forEach((kind, n) => kind !== OPAQUE && nearColour(n) && bleed(planes, tileAt(n)));
}

function kindOf(alpha: DataView, width: number, { left, top, right, bottom }: EdgeTile): number {
  if (right - left < TILE) return MIXED;
  let [some, all] = [0, -1];
  for (let row = top * width + left; row < bottom * width; row += width) {
    for (let at = row; at < row + TILE; at += 4) {
      const four = alpha.getInt32(at, true);
      some |= four;
      all &= four;
    }
  }
  return all === -1 ? OPAQUE : (some & ~(INVISIBLE * 0x01010101)) === 0 ? CLEAR : MIXED;
}

/** Assumes limited range and an even width and height, which a converted video always has. */
function unpremultiply(
  { y, u, v, a, width }: Planes,
  { left, top, right, bottom }: EdgeTile,
): void {
  for (let row = top; row < bottom; row++) {
    for (let at = row * width + left, end = at + right - left; at < end; at++) {
      y[at] = Math.min(WHITE, BLACK + (y[at] - BLACK) * GAINS[a[at]]);
    }
  }
  for (let row = top; row < bottom; row += 2) {
    let block = (row * width + 2 * left) >> 2;
    for (let at = row * width + left, end = at + right - left; at < end; at += 2, block++) {
      const gain = GAINS[(a[at] + a[at + 1] + a[at + width] + a[at + width + 1] + 2) >> 2];
      u[block] = NEUTRAL + (u[block] - NEUTRAL) * gain;
      v[block] = NEUTRAL + (v[block] - NEUTRAL) * gain;
    }
  }
}

function bleed(planes: Planes, { left, top, right, bottom }: EdgeTile): void {
  const { a, width, height } = planes;
  for (let row = top; row < bottom; row++) {
    const above = row > 0 ? -width : 0;
    const below = row < height - 1 ? width : 0;
    const columnAt = (at: number): number => a[at + above] | a[at] | a[at + below];
    for (let x = left, at = row * width + left; x < right; x++, at++) {
      if (a[at] > INVISIBLE) continue;
      if ((columnAt(at - 1) | columnAt(at) | columnAt(at + 1)) > INVISIBLE)
        copyColour(planes, x, row);
    }
  }
}

/** Gives a clear pixel the colour of its most opaque neighbour. */
function copyColour({ y, u, v, a, width, height }: Planes, x: number, row: number): void {
  let [fromX, fromRow] = [x, row];
  for (let r = Math.max(0, row - 1); r <= Math.min(height - 1, row + 1); r++) {
    for (let c = Math.max(0, x - 1); c <= Math.min(width - 1, x + 1); c++) {
      if (a[r * width + c] > a[fromRow * width + fromX]) [fromX, fromRow] = [c, r];
    }
  }
  const alpha = a[fromRow * width + fromX];
  if (alpha <= INVISIBLE) return;
  y[row * width + x] = y[fromRow * width + fromX];
  // Chrome premultiplies every frame that it uploads, which would erase the colour again at an alpha of 0.
  if (alpha >= HARD_EDGE_ALPHA) a[row * width + x] = INVISIBLE;

  // Four pixels share one chroma sample, which is left alone if any of them is visible.
  const corner = (row & ~1) * width + (x & ~1);
  if ((a[corner] | a[corner + 1] | a[corner + width] | a[corner + width + 1]) > INVISIBLE) return;
  const blocks = (width + 1) >> 1;
  const to = (row >> 1) * blocks + (x >> 1);
  const from = (fromRow >> 1) * blocks + (fromX >> 1);
  u[to] = u[from];
  v[to] = v[from];
}
