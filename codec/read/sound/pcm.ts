// Uncompressed audio. WebCodecs decodes it only if it is little-endian. The other kinds have its
// names with `be` added, as in Mediabunny.

const DECODABLE = /^pcm-(u8|s16|s24|s32|f32)(be)?$/;

/** Undefined for a kind that Chrome does not play. */
export function pcmCodec(kind: string, bits: number, isBigEndian: boolean): string | undefined {
  const codec = `pcm-${kind}${bits}${isBigEndian && bits > 8 ? 'be' : ''}`;
  return DECODABLE.test(codec) ? codec : undefined;
}

/** The size of one sample of one channel. Undefined for a codec whose packets hold many. */
export function pcmSampleBytes(codec: string): number | undefined {
  if (codec === 'ulaw' || codec === 'alaw') return 1;
  return codec.startsWith('pcm-') ? parseInt(codec.slice(5)) / 8 : undefined;
}

export const decodersCodec = (codec: string): string => codec.replace(/^(pcm-.*)be$/, '$1');

/** A packet as `decodersCodec` takes it. */
export function inDecodersOrder(codec: string, packet: Uint8Array): Uint8Array {
  if (decodersCodec(codec) === codec) return packet;
  const size = pcmSampleBytes(codec)!;
  return packet.map((_, i) => packet[i + size - 1 - 2 * (i % size)]);
}
