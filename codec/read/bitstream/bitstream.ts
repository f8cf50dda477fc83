import type { PictureOrder } from './h264-order.js';

/** A sample's role in decoding. It is read from the sample's bytes, because a file's tables can be absent or wrong. */
export type SampleKind =
  /** Decoding can start here. */
  | 'key'
  /** An open GOP's keyframe: decoding can start here, except for pictures stored after it but shown before it. */
  | 'open-key'
  /** Later samples may refer to it. */
  | 'reference'
  /** Nothing refers to it, so it can be left out. */
  | 'disposable'
  | 'damaged';

/** Reads one codec's samples. Parameter sets are given as length-prefixed NAL units, as in a sample's `data`. */
export interface Bitstream {
  /** A sample's kind, and its data as a decoder takes it. */
  read(sample: Uint8Array): { data: Uint8Array; kind: SampleKind };
  /** The parameter sets in the decoder's description. */
  parameterSets?: Uint8Array;
  /** The parameter sets that a sample carries. `head` need only be its first few kilobytes. */
  parameterSetsIn?(head: Uint8Array): Uint8Array | undefined;
  /** Reads a sample's picture order count. Absent if the stream cannot reorder pictures. */
  orderOf?(sample: Uint8Array): PictureOrder | undefined;
  /** Whether the stream's SPS declares that it reorders pictures. */
  statesReordering?: boolean;
}

export const isKey = (kind: SampleKind): boolean => kind === 'key' || kind === 'open-key';

/** A sample as decoders take it. */
export interface DecoderPacket {
  kind: SampleKind;
  data: Uint8Array;
  alpha?: Uint8Array;
}
