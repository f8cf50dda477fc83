import { classifyAv1 } from './av1.js';
import { h264Stream } from './h264.js';
import type { PictureOrder } from './h264-order.js';
import { hevcStream } from './hevc.js';
import { classifyVp8, classifyVp9 } from './vpx.js';

/** What a sample is to a decoder, from its own bytes: a file's tables can be absent or wrong. */
export type SampleKind =
  /** Decoding can start here. */
  | 'key'
  /** Decoding can start here, less the pictures that are stored after it but shown before it. */
  | 'open-key'
  /** Later samples may refer to it. */
  | 'reference'
  /** Nothing refers to it, so it can be left out. */
  | 'disposable'
  | 'damaged';

/** Reads one codec's samples. Parameter sets come in the form that they have in a sample's `data`. */
export interface Bitstream {
  /** A sample's kind, and its data as a decoder takes it. */
  read(sample: Uint8Array): { data: Uint8Array; kind: SampleKind };
  /** Those of the decoder's description. */
  parameterSets?: Uint8Array;
  /** Those that a sample carries. Its first few kilobytes will do. */
  parameterSetsIn?(head: Uint8Array): Uint8Array | undefined;
  /** Set if the stream may show its pictures in another order than it stores them. */
  orderOf?(sample: Uint8Array): PictureOrder | undefined;
  /** Whether it says itself that it does. */
  statesReordering?: boolean;
}

export const isKey = (kind: SampleKind): boolean => kind === 'key' || kind === 'open-key';

/** `reorderDepth` is by how many pictures the track's times reorder them. */
export function bitstreamOf(codec: string, description?: Uint8Array, reorderDepth = 0): Bitstream {
  const record = description ?? new Uint8Array();
  if (codec.startsWith('avc')) return h264Stream(record, reorderDepth);
  if (/^h(vc|ev)1/.test(codec)) return hevcStream(record);
  const classify =
    codec === 'vp8' ? classifyVp8 : codec.startsWith('vp09') ? classifyVp9 : classifyAv1;
  return { read: (data) => ({ data, kind: classify(data) }) };
}
