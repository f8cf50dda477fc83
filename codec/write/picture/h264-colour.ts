// Some encoders leave the colour out of the stream or state another, and VLC reads only the stream.

import { BitReader } from '../../read/bitstream/bit-reader.js';
import { EXPLICIT_ASPECT, skipToVui } from '../../read/bitstream/h264-sps.js';
import { splitNals, unescapeNal } from '../../read/bitstream/nal.js';

const SPS = 7;
/** Present, of no particular format, limited range, and BT.709's primaries, curve and matrix. */
const SIGNAL_TYPE = '1' + '101' + '0' + '1' + '00000001'.repeat(3);

/** A sequence parameter set that states limited-range BT.709, and is otherwise the same. */
export function spsWithColour(nal: Uint8Array): Uint8Array {
  const payload = unescapeNal(nal).subarray(1);
  const bits = Array.from(payload, (byte) => byte.toString(2).padStart(8, '0')).join('');
  const sps = new BitReader(payload);
  skipToVui(sps);
  const vuiAt = sps.position;
  // With no aspect, overscan, chroma place, timing, buffering, picture structure or restrictions.
  if (!sps.flag()) return toNal(nal[0], `${bits.slice(0, vuiAt)}100${SIGNAL_TYPE}0000001`);

  if (sps.flag() && sps.bits(8) === EXPLICIT_ASPECT) sps.bits(32);
  if (sps.flag()) sps.flag(); // overscan
  const before = bits.slice(0, sps.position);
  if (sps.flag()) {
    sps.bits(4); // format, range
    if (sps.flag()) sps.bits(24);
  }
  return toNal(nal[0], before + SIGNAL_TYPE + bits.slice(sps.position, bits.lastIndexOf('1') + 1));
}

/** The same for the parameter sets in an `avcC` record. */
export function descriptionWithColour(record: Uint8Array): Uint8Array {
  const { sets, end } = setsAt(record, 5);
  const tagged = sets.flatMap((sps) => withLength(spsWithColour(sps), 2));
  return join([record.subarray(0, 6), ...tagged, record.subarray(end)]);
}

/** The same for any in a keyframe. An encoder's `newRecord` goes in too, since a file has room for one only. */
export function keyframeWithColour(sample: Uint8Array, newRecord?: Uint8Array): Uint8Array {
  const isSps = (nal: Uint8Array): boolean => (nal[0] & 31) === SPS;
  const nals = splitNals(sample, 4);
  if (nals && newRecord) {
    const { sets, end } = setsAt(newRecord, 5);
    nals.unshift(...sets, ...setsAt(newRecord, end).sets);
  }
  if (!nals?.some(isSps)) return sample;
  return join(nals.flatMap((nal) => withLength(isSps(nal) ? spsWithColour(nal) : nal, 4)));
}

/** A count, and that many parameter sets. */
function setsAt(record: Uint8Array, at: number): { sets: Uint8Array[]; end: number } {
  const sets = [];
  for (let left = record[at++] & 31; left > 0; left--) {
    sets.push(record.subarray(at + 2, (at += 2 + record[at] * 256 + record[at + 1])));
  }
  return { sets, end: at };
}

function toNal(header: number, bits: string): Uint8Array {
  const nal = [header];
  for (const digits of bits.match(/.{1,8}/g)!) {
    const byte = parseInt(digits.padEnd(8, '0'), 2);
    if (byte <= 3 && nal.at(-1) === 0 && nal.at(-2) === 0) nal.push(3);
    nal.push(byte);
  }
  return Uint8Array.from(nal);
}

function withLength(nal: Uint8Array, size: number): Uint8Array[] {
  return [Uint8Array.from({ length: size }, (_, i) => nal.length >>> (8 * (size - 1 - i))), nal];
}

function join(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}
