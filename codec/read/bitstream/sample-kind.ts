import { classifyAv1 } from './av1.js';
import { classifyH264 } from './h264.js';
import { classifyHevc } from './hevc.js';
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

export type Classify = (sample: Uint8Array) => SampleKind;

export function classifierFor({ codec, description }: VideoDecoderConfig): Classify {
  const setup = description as Uint8Array;
  if (codec.startsWith('avc')) return (sample) => classifyH264(sample, setup);
  if (codec.startsWith('av01')) return classifyAv1;
  if (codec.startsWith('vp09')) return classifyVp9;
  if (codec === 'vp8') return classifyVp8;
  return (sample) => classifyHevc(sample, setup);
}
