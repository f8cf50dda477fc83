// Matroska rounds its timestamps to milliseconds, and recorders take them from a wall clock. Audio placed by those
// timestamps would jump by up to a millisecond between decoded chunks, so packet lengths are used instead.

import { viewOf } from '../../../core/bytes.js';
import { pcmSampleBytes } from '../tracks/pcm.js';

/** The lengths, in samples of audio, that a packet may have. */
export type PacketLengths = (packet: Uint8Array) => number[];

/** RFC 6716, table 2, at 48 kHz. */
const OPUS_FRAMES = [
  ...[0, 1, 2].flatMap(() => [480, 960, 1920, 2880]),
  ...[0, 1].flatMap(() => [480, 960]),
  ...[0, 1, 2, 3].flatMap(() => [120, 240, 480, 960]),
];

export function packetLengthsOf(config: AudioDecoderConfig): PacketLengths {
  const { codec, numberOfChannels } = config;
  const description = config.description as Uint8Array;
  const sampleBytes = pcmSampleBytes(codec);
  if (sampleBytes) return (packet) => [packet.length / sampleBytes / numberOfChannels];
  if (codec === 'opus') {
    return ([toc, count]) => [OPUS_FRAMES[toc >> 3] * [1, 2, 2, count & 63][toc & 3]];
  }
  const lengths =
    codec === 'vorbis' ? vorbisLengths(description) : constantLengths(codec, description);
  return () => lengths;
}

function constantLengths(codec: string, description: Uint8Array): number[] {
  if (codec === 'flac') return [viewOf(description).getUint16(10)];
  return codec === 'mp3' ? [576, 1152] : [1024, 2048];
}

/** A Vorbis packet lasts a quarter of its own window plus a quarter of the previous one. Each is short or long. */
function vorbisLengths(headers: Uint8Array): number[] {
  const BLOCK_SIZES = 27;
  const exponents = headers[headers.indexOf('v'.charCodeAt(0), 3) + BLOCK_SIZES];
  const [short, long] = [2 ** (exponents & 15), 2 ** (exponents >> 4)];
  return [short / 2, (short + long) / 4, long / 2];
}
