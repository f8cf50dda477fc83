import { joinBytes } from '../../../core/bytes.js';
import { joinNals } from './nal.js';

/** The body of an `avcC` box, which sets an H.264 decoder up. */
export interface AvcRecord {
  /** How many bytes state each NAL unit's length. */
  lengthSize: number;
  sps: Uint8Array[];
  pps: Uint8Array[];
  /** The extra bytes that the High profiles append. */
  extension: Uint8Array;
}

/** Parts that are missing from a truncated record are read as empty. */
export function readAvcRecord(bytes: Uint8Array): AvcRecord {
  let at = 5;
  const readSets = (count: number): Uint8Array[] =>
    Array.from({ length: count }, () =>
      bytes.subarray(at + 2, (at += 2 + (bytes[at] * 256 + bytes[at + 1] || 0))),
    ).filter(({ length }) => length > 0);
  const sps = readSets(bytes[at++] & 31);
  const pps = readSets(bytes[at++] ?? 0);
  return { lengthSize: ((bytes[4] ?? 3) & 3) + 1, sps, pps, extension: bytes.subarray(at) };
}

export function writeAvcRecord({ lengthSize, sps, pps, extension }: AvcRecord): Uint8Array {
  const profileAndLevel = sps[0].subarray(1, 4);
  return joinBytes([
    Uint8Array.of(1, ...profileAndLevel, 0xfc | (lengthSize - 1), 0xe0 | sps.length),
    joinNals(sps, 2),
    Uint8Array.of(pps.length),
    joinNals(pps, 2),
    extension,
  ]);
}

/** The codec string for a profile, its constraints and a level. */
export const avcCodecOf = (numbers: Iterable<number>): string =>
  `avc1.${Array.from(numbers, (byte) => byte.toString(16).padStart(2, '0')).join('')}`;
