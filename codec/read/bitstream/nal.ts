import { joinBytes } from '../../../core/bytes.js';

/** The NAL units of an H.264 or HEVC sample, or undefined if their lengths do not add up. */
export function splitNals(sample: Uint8Array, lengthSize: number): Uint8Array[] | undefined {
  const { nals, rest } = leadingNals(sample, lengthSize);
  // Some cameras pad a sample with zeros.
  return rest.length > lengthSize && rest.some(Boolean) ? undefined : nals;
}

/** The complete length-prefixed NAL units at the start of `bytes`, and the bytes after them. */
export function leadingNals(
  bytes: Uint8Array,
  lengthSize: number,
): { nals: Uint8Array[]; rest: Uint8Array } {
  const nals = [];
  let at = 0;
  while (at + lengthSize < bytes.length) {
    const start = at + lengthSize;
    let length = 0;
    for (let i = at; i < start; i++) length = length * 256 + bytes[i];
    if (length === 0 || start + length > bytes.length) break;
    nals.push(bytes.subarray(start, (at = start + length)));
  }
  return { nals, rest: bytes.subarray(at) };
}

export function joinNals(nals: Uint8Array[], lengthSize: number): Uint8Array<ArrayBuffer> {
  const lengthOf = ({ length }: Uint8Array): Uint8Array =>
    Uint8Array.from({ length: lengthSize }, (_, i) => length >>> (8 * (lengthSize - 1 - i)));
  return joinBytes(nals.flatMap((nal) => [lengthOf(nal), nal]));
}

/** Whether the bytes may be in Annex B format, which has start codes in place of length prefixes. */
export const hasStartCode = ([a, b, c, d]: Uint8Array): boolean =>
  a === 0 && b === 0 && (c === 1 || (c === 0 && d === 1));

export function splitAtStartCodes(bytes: Uint8Array): Uint8Array[] {
  const nals = [];
  let start = 0;
  for (let one = bytes.indexOf(1); one >= 0; one = bytes.indexOf(1, one + 1)) {
    if (bytes[one - 1] !== 0 || bytes[one - 2] !== 0) continue;
    nals.push(bytes.subarray(start, one - 2));
    start = one + 1;
  }
  return [...nals, bytes.subarray(start)].map(withoutPadding).filter(({ length }) => length > 0);
}

export const withoutPadding = (nal: Uint8Array): Uint8Array =>
  nal.subarray(0, nal.findLastIndex(Boolean) + 1);

/** Removes the emulation prevention bytes: the 3 after each pair of zeros that keeps start codes out of a NAL unit. */
export function unescapeNal(nal: Uint8Array): Uint8Array {
  return nal.filter((byte, i) => !(byte === 3 && nal[i - 1] === 0 && nal[i - 2] === 0));
}

export function escapeNal(bytes: number[]): Uint8Array {
  const nal: number[] = [];
  for (const byte of bytes) {
    if (byte <= 3 && nal.at(-1) === 0 && nal.at(-2) === 0) nal.push(3);
    nal.push(byte);
  }
  return Uint8Array.from(nal);
}
