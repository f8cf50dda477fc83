// Writes the boxes of an MP4's index (ISO/IEC 14496-12), and its codecs' sample entries.

import { joinBytes, viewOf } from '../../../core/bytes.js';
import { colourTagsOf } from '../../read/tracks/colour.js';
import { viewOf as bytesIn } from '../packets.js';

type Numbers = readonly number[] | Float64Array;

function numbers(size: number, values: Numbers): Uint8Array {
  const bytes = new Uint8Array(size * values.length);
  for (let i = 0; i < values.length; i++) {
    for (
      let at = size * (i + 1) - 1, rest = values[i];
      at >= size * i;
      at--, rest = Math.floor(rest / 256)
    )
      bytes[at] = rest % 256;
  }
  return bytes;
}

export const u8 = (...values: number[]): Uint8Array => numbers(1, values);
export const u16 = (...values: number[]): Uint8Array => numbers(2, values);
export const u32 = (...values: number[]): Uint8Array => numbers(4, values);
export const u64 = (...values: number[]): Uint8Array => numbers(8, values);
export const zeros = (count: number): Uint8Array => new Uint8Array(count);
export const text = (letters: string): Uint8Array => new TextEncoder().encode(letters);

export function box(type: string, ...parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  return joinBytes([
    u32(parts.reduce((size, { length }) => size + length, 8)),
    text(type),
    ...parts,
  ]);
}

/** The body of a table: no version or flags, the number of its rows, and their values of `size` bytes each. */
export const table = (values: Numbers, columns = 1, size = 4): Uint8Array =>
  joinBytes([u32(0, values.length / columns), numbers(size, values)]);

const DPI_72 = 72 << 16;

export function videoEntry({
  codec,
  codedWidth,
  codedHeight,
  description,
  colorSpace = {},
}: VideoDecoderConfig): Uint8Array {
  const [tags, fullRange] = [colourTagsOf(colorSpace), Number(colorSpace.fullRange === true)];
  const isH264 = codec.startsWith('avc');
  const [profile, level] = codec.split('.').slice(1).map(Number);
  // VP9 has 8 bits, and 4:2:0 with its chroma beside the luma.
  const setup = isH264
    ? box('avcC', bytesIn(description!))
    : box('vpcC', u8(1, 0, 0, 0, profile, level, 0x82 | fullRange, ...tags, 0, 0));
  const fields = [
    zeros(6),
    u16(1),
    zeros(16),
    u16(codedWidth!, codedHeight!),
    u32(DPI_72, DPI_72, 0),
    u16(1),
    zeros(32),
    u16(24, 0xffff),
  ];
  return box(
    isH264 ? 'avc1' : 'vp09',
    ...fields,
    setup,
    box('colr', text('nclx'), u16(...tags), u8(fullRange << 7)),
  );
}

/** Opus always counts its samples at 48 kHz. */
export const audioRateOf = ({ codec, sampleRate }: AudioDecoderConfig): number =>
  codec === 'opus' ? 48_000 : sampleRate;

export function audioEntry(config: AudioDecoderConfig): Uint8Array {
  const { codec, numberOfChannels: channels, sampleRate, description } = config;
  const header = bytesIn(description ?? zeros(0));
  const fields = [zeros(6), u16(1), zeros(8), u16(channels, 16, 0, 0, audioRateOf(config), 0)];
  if (codec === 'opus') {
    const preSkip = header.length >= 12 ? viewOf(header).getUint16(10, true) : 0;
    return box(
      'Opus',
      ...fields,
      box('dOps', u8(0, channels), u16(preSkip), u32(sampleRate), zeros(3)),
    );
  }
  // ISO/IEC 14496-1: a stream, holding its decoder's type (MPEG-4 audio) and setup, and its packetisation.
  const descriptor = (tag: number, ...parts: Uint8Array[]): Uint8Array =>
    joinBytes([u8(tag, joinBytes(parts).length), ...parts]);
  const decoder = descriptor(4, u8(0x40, 0x15), zeros(11), descriptor(5, header));
  return box(
    'mp4a',
    ...fields,
    box('esds', u32(0), descriptor(3, zeros(3), decoder, descriptor(6, u8(2)))),
  );
}
