import { BitReader } from './bit-reader.js';
import type { Sps } from './h264-sps.js';
import { unescapeNal } from './nal.js';

/** What a slice's header says of when its picture is shown. */
export interface PictureOrder {
  /** The picture order count. It restarts at each IDR picture, and wraps around at `modulus`. */
  count: number;
  modulus: number;
  isIdr: boolean;
  isBFrame: boolean;
}

const HEADER_BYTES = 32;

/** Undefined if the stream's slice headers have no picture order count. */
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

/** The difference in picture order count from `before`, allowing for wrap-around. */
export function orderStep(before: PictureOrder, { count, modulus }: PictureOrder): number {
  const step = (count - before.count + modulus) % modulus;
  return step > modulus / 2 ? step - modulus : step;
}

/** Whether `picture` is a B-frame that is shown earlier than `before`, the picture stored just ahead of it. */
export const isReordered = (before?: PictureOrder, picture?: PictureOrder): boolean =>
  before !== undefined && picture?.isBFrame === true && orderStep(before, picture) < 0;
