import type { SampleKind } from './bitstream.js';

const SEQUENCE_HEADER = 1;
const FRAME_HEADER = 3;
const FRAME = 6;

export function classifyAv1(sample: Uint8Array): SampleKind {
  let sequenceHeader: Uint8Array | undefined;
  for (const { type, body } of obusOf(sample)) {
    if (type === SEQUENCE_HEADER) sequenceHeader = body;
    if (type !== FRAME_HEADER && type !== FRAME) continue;
    if (!sequenceHeader) return 'reference';
    const stillPicture = sequenceHeader[0] & 0x08;
    // The bits are show_existing_frame = 0, frame_type = 00 (keyframe) and show_frame = 1.
    return stillPicture || body[0] >> 4 === 0b0001 ? 'key' : 'reference';
  }
  return 'damaged';
}

function* obusOf(sample: Uint8Array): Generator<{ type: number; body: Uint8Array }> {
  for (let at = 0; at < sample.length;) {
    const header = sample[at];
    at += header & 0x04 ? 2 : 1;
    let size = sample.length - at;
    if (header & 0x02) {
      size = 0;
      for (let scale = 1, more = true; more && at < sample.length; scale *= 128) {
        more = sample[at] >= 0x80;
        size += (sample[at++] & 0x7f) * scale;
      }
    }
    yield { type: (header >> 3) & 0x0f, body: sample.subarray(at, (at += size)) };
  }
}
