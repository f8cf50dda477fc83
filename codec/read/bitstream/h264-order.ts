import { BitReader } from './bit-reader.js';
import type { Sps } from './h264-sps.js';
import { unescapeNal } from './nal.js';

/** What a slice's header says of when its picture is shown. */
export interface PictureOrder {
  /** It starts again at each IDR picture, and wraps around at `modulus`. */
  count: number;
  modulus: number;
  isIdr: boolean;
  isBFrame: boolean;
}

const HEADER_BYTES = 32;

/** Undefined where the stream does not count its pictures in its slices. */
export function pictureOrderOf(slice: Uint8Array, sps: Sps): PictureOrder | undefined {
  if (!sps.orderBits) return undefined;
  const isIdr = (slice[0] & 31) === 5;
  const bits = new BitReader(unescapeNal(slice.subarray(1, HEADER_BYTES)));
  bits.golomb(); // first macroblock
  const isBFrame = bits.golomb() % 5 === 1;
  bits.golomb(); // parameter set
  bits.bits((sps.hasColourPlanes ? 2 : 0) + sps.frameNumberBits);
  if (sps.mayHaveFields && bits.flag()) bits.flag();
  if (isIdr) bits.golomb();
  return { count: bits.bits(sps.orderBits), modulus: 2 ** sps.orderBits, isIdr, isBFrame };
}

/** How much later than `before` a picture is shown. */
export function orderStep(before: PictureOrder, { count, modulus }: PictureOrder): number {
  const step = (count - before.count + modulus) % modulus;
  return step > modulus / 2 ? step - modulus : step;
}

/** Whether a picture is shown before the one that is stored before it. */
export const isReordered = (before?: PictureOrder, picture?: PictureOrder): boolean =>
  before !== undefined && picture?.isBFrame === true && orderStep(before, picture) < 0;
