import { classifyAv1 } from './av1.js';
import type { Bitstream } from './bitstream.js';
import { h264Stream } from './h264.js';
import { hevcStream } from './hevc.js';
import { classifyVp8, classifyVp9 } from './vpx.js';

/** `reorderDepth` is how many pictures a decoder must hold back, according to the track's timestamps. */
export function bitstreamOf(codec: string, description?: Uint8Array, reorderDepth = 0): Bitstream {
  const record = description ?? new Uint8Array();
  if (codec.startsWith('avc')) return h264Stream(record, reorderDepth);
  if (/^h(vc|ev)1/.test(codec)) return hevcStream(record);
  const classify =
    codec === 'vp8' ? classifyVp8 : codec.startsWith('vp09') ? classifyVp9 : classifyAv1;
  return { read: (data) => ({ data, kind: classify(data) }) };
}
