import type { PictureOrder } from './h264-order.js';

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

/** A sample as decoders take it. */
export interface DecoderPacket {
  kind: SampleKind;
  data: Uint8Array;
  alpha?: Uint8Array;
}
