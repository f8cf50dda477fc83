// Builds WebCodecs' codec string from a codec's configuration box. H.264's is built from its SPS instead.

import { viewOf } from '../../../core/bytes.js';

const twoDigits = (number: number): string => String(number).padStart(2, '0');

/** ISO/IEC 14496-15, annex E. It is the same for the base layer of Dolby Vision. */
export function hevcCodec(hvcC: Uint8Array, type: string): string {
  const digits = viewOf(hvcC).getUint32(2).toString(2).padStart(32, '0');
  const compatibility = parseInt([...digits].reverse().join(''), 2).toString(16);
  const constraints = hvcC.subarray(6, 12);
  return [
    /^(hev1|dvhe)$/.test(type) ? 'hev1' : 'hvc1',
    ['', 'A', 'B', 'C'][hvcC[1] >> 6] + (hvcC[1] & 31),
    compatibility,
    (hvcC[1] & 0x20 ? 'H' : 'L') + hvcC[12],
    ...Array.from(constraints.subarray(0, constraints.findLastIndex(Boolean) + 1), (byte) =>
      byte.toString(16),
    ),
  ].join('.');
}

export function av1Codec([, profileAndLevel, flags]: Uint8Array): string {
  const level = twoDigits(profileAndLevel & 31) + (flags & 0x80 ? 'H' : 'M');
  const depth = flags & 0x40 ? (flags & 0x20 ? 12 : 10) : 8;
  return `av01.${profileAndLevel >> 5}.${level}.${twoDigits(depth)}`;
}

export function vp9Codec([, , , , profile, level, depthAndChroma]: Uint8Array): string {
  return ['vp09', ...[profile, level, depthAndChroma >> 4 || 8].map(twoDigits)].join('.');
}
