// Uncompressed audio has WebCodecs' codec names, with `be` appended for big-endian. WebCodecs decodes no big-endian
// audio, and 24-bit audio crashes the page in Chrome 156, so every format is converted to floats first.

import { viewOf } from '../../../core/bytes.js';

type ReadSample = (view: DataView, at: number, isLittleEndian: boolean) => number;

const KINDS: Partial<Record<string, ReadSample>> = {
  u8: (view, at) => view.getUint8(at) / 2 ** 7 - 1,
  s8: (view, at) => view.getInt8(at) / 2 ** 7,
  s16: (view, at, little) => view.getInt16(at, little) / 2 ** 15,
  s24: (view, at, little) =>
    (view.getInt16(little ? at + 1 : at, little) * 256 + view.getUint8(little ? at : at + 2)) /
    2 ** 23,
  s32: (view, at, little) => view.getInt32(at, little) / 2 ** 31,
  f32: (view, at, little) => view.getFloat32(at, little),
  f64: (view, at, little) => view.getFloat64(at, little),
};

const readerOf = (codec: string): ReadSample | undefined =>
  KINDS[/^pcm-(\w\d+)/.exec(codec)?.[1] ?? ''];

/** `kind` is `u` (unsigned), `s` (signed) or `f` (float). Returns undefined for an unknown format. */
export function pcmCodec(kind: string, bits: number, isBigEndian: boolean): string | undefined {
  const codec = `pcm-${kind}${bits}${isBigEndian ? 'be' : ''}`;
  return readerOf(codec) && codec;
}

/** The bytes in one sample of one channel. Undefined for a compressed codec. */
export function pcmSampleBytes(codec: string): number | undefined {
  if (codec === 'ulaw' || codec === 'alaw') return 1;
  return readerOf(codec) && parseInt(codec.slice('pcm-s'.length)) / 8;
}

export const codecForDecoder = (codec: string): string => (readerOf(codec) ? 'pcm-f32' : codec);

/** Converts a packet to the format that `codecForDecoder` names. */
export function packetForDecoder(codec: string, packet: Uint8Array): Uint8Array | Float32Array {
  const read = readerOf(codec);
  if (!read) return packet;
  const [view, size, isLittleEndian] = [
    viewOf(packet),
    pcmSampleBytes(codec)!,
    !codec.endsWith('be'),
  ];
  const samples = new Float32Array(Math.floor(packet.length / size));
  return samples.map((_, n) => read(view, n * size, isLittleEndian));
}

/** Decoded audio. */
export interface Pcm {
  sampleRate: number;
  channels: Float32Array<ArrayBuffer>[];
}
