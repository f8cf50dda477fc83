// The ids by which slices name their PPS, and a PPS its SPS: ITU-T H.264, 7.3.2.1.1, 7.3.2.2 and 7.3.3.

import { joinBytes } from '../../../core/bytes.js';
import { BitReader } from '../../read/bitstream/bit-reader.js';
import { digitsOf, golombDigits, nalFromDigits } from '../../read/bitstream/digits.js';
import { unescapeNal } from '../../read/bitstream/nal.js';

type Renumber = (id: number) => number;

/** The three numbers at the start of a slice lie within this many bytes. */
const SLICE_HEAD_BYTES = 16;
const [PROFILE_AND_LEVEL_BITS, STOP] = [24, '1'];

export function renumberSps(nal: Uint8Array, spsId: Renumber): Uint8Array {
  return withStopBit(nal[0], renumbered(nal, PROFILE_AND_LEVEL_BITS, [spsId]));
}

export function renumberPps(nal: Uint8Array, ppsId: Renumber, spsId: Renumber): Uint8Array {
  return withStopBit(nal[0], renumbered(nal, 0, [ppsId, spsId]));
}

/** The new id must be one that `keepsAlignment`. Then nothing after it has to be parsed, or even shifted. */
export function renumberSlice(nal: Uint8Array, ppsId: Renumber): Uint8Array {
  // Emulation prevention does not reach across a byte above 3, so the bytes after one can stay as they are.
  let cut = SLICE_HEAD_BYTES;
  while (nal[cut - 1] <= 3) cut++;
  const same: Renumber = (number) => number;
  const head = nalFromDigits(nal[0], renumbered(nal.subarray(0, cut), 0, [same, same, ppsId]));
  return joinBytes([head, nal.subarray(cut)]);
}

/** Whether two ids' codes differ in length by whole bytes, as those of 0 and of 15 to 30 do. */
export const keepsAlignment = (from: number, to: number): boolean =>
  (golombDigits(to).length - golombDigits(from).length) % 8 === 0;

/** The digits of a unit's payload, in which the numbers from bit `start` on are changed, one by each function. */
function renumbered(nal: Uint8Array, start: number, changes: Renumber[]): string {
  const payload = unescapeNal(nal.subarray(1));
  const [bits, digits] = [new BitReader(payload), digitsOf(payload)];
  bits.bits(start);
  const numbers = changes.map((change) => golombDigits(change(bits.golomb())));
  return digits.slice(0, start) + numbers.join('') + digits.slice(bits.position);
}

const withStopBit = (header: number, digits: string): Uint8Array =>
  nalFromDigits(header, digits.slice(0, digits.lastIndexOf(STOP) + 1));
