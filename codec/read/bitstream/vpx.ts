// A VP8 or VP9 frame that no picture refers to can still change the probability tables of the
// next, so none is disposable.

import { BitReader } from './bit-reader.js';
import type { SampleKind } from './bitstream.js';

/** The decoder fills in whatever a keyframe lacks, so a damaged size field could cost it seconds and gigabytes. */
const MAX_VP8_PIXELS = 8192 * 4608;

export function classifyVp8(sample: Uint8Array): SampleKind {
  if (sample[0] & 1) return 'reference';
  const hasStartCode = sample[3] === 0x9d && sample[4] === 0x01 && sample[5] === 0x2a;
  const [width, height] = [6, 8].map((at) => (sample[at] + 256 * sample[at + 1]) & 0x3fff);
  return hasStartCode && width * height <= MAX_VP8_PIXELS ? 'key' : 'damaged';
}

export function classifyVp9(sample: Uint8Array): SampleKind {
  const FRAME_MARKER = 2;
  const header = new BitReader(sample);
  if (header.bits(2) !== FRAME_MARKER) return 'damaged';
  if (header.bits(2) === 3) header.flag(); // profile 3 has a reserved bit
  const showsExistingFrame = header.flag();
  return showsExistingFrame || header.flag() ? 'reference' : 'key';
}

/** False for a sample that only serves as a reference. */
export function showsPicture(codec: string, sample: Uint8Array): boolean {
  if (codec === 'vp8') return (sample[0] & 0x10) !== 0;
  const isSuperframe = (sample.at(-1)! & 0xe0) === 0xc0;
  if (!codec.startsWith('vp09') || isSuperframe) return true;
  const header = new BitReader(sample);
  if (header.bits(4) === 0b1011) header.flag();
  // show_existing_frame, or else the show_frame bit that follows frame_type.
  return header.flag() || (header.bits(2) & 1) === 1;
}
