// This module holds Mediabunny's demuxers, so it is loaded only when a sequence has an audio item.

import { ADTS, FLAC, MATROSKA, MP3, MP4, OGG, QTFF, WAVE, WEBM } from 'mediabunny';
import { CustomSource, EncodedPacketSink, Input } from 'mediabunny';
import { joinBytes } from '../../../core/bytes.js';
import { FramewellError } from '../../../core/errors.js';
import type { ByteSource } from '../bytes/byte-source.js';
import { chunksOf } from '../bytes/open-bytes.js';
import type { Pcm } from '../tracks/pcm.js';
import type { DecodeAudio } from './audio-store.js';
import { decodeInto, preRollOf, type AudioPacket } from './decode-packets.js';
import { inKnownLayout } from './surround.js';

const FORMATS = [MP4, QTFF, MATROSKA, WEBM, WAVE, OGG, FLAC, MP3, ADTS];

/** Opens an audio file until `closed` aborts. Only the parts that are asked for are read and decoded. */
export async function openAudioFile(
  bytes: ByteSource,
  name: string,
  closed: AbortSignal,
): Promise<DecodeAudio> {
  const source = new CustomSource({
    getSize: () => bytes.size,
    read: async (start, end) => joinBytes(await chunksOf(bytes, { start, end }, closed)),
    prefetchProfile: 'network',
    // A read that was only a guess has nobody waiting for it.
    handleUnhandledError() {},
  });
  const input = new Input({ source, formats: FORMATS });
  closed.addEventListener('abort', () => input.dispose());
  const coded = (cause: unknown): never => {
    if (cause instanceof FramewellError) throw cause;
    const message = `"${name}" has no audio that can be read. Use an MP3, WAV, Ogg, FLAC or M4A file.`;
    throw new FramewellError('unsupported-container', message, { cause });
  };

  const track = (await input.getPrimaryAudioTrack().catch(coded)) ?? coded(undefined);
  const stated = (await track.getDecoderConfig().catch(coded)) ?? coded(undefined);
  const description = (stated.description as Uint8Array | undefined)?.slice();
  // Clears the pre-skip. Mediabunny has subtracted it from the times, and the decoder would trim it from every chunk.
  if (stated.codec === 'opus') description?.fill(0, 10, 12);
  const config = { ...stated, description };
  const sink = new EncodedPacketSink(track);

  async function packetsIn(from: number, to: number): Promise<AudioPacket[]> {
    const packets = [];
    let packet = (await sink.getPacket(from)) ?? (await sink.getFirstPacket());
    for (; packet && packet.timestamp < to; packet = await sink.getNextPacket(packet))
      packets.push({ time: packet.timestamp, data: packet.data });
    return packets;
  }

  return async (from, to) => {
    const pcm: Pcm = { sampleRate: config.sampleRate, channels: [] };
    const packets = await packetsIn(from - preRollOf(config.codec), to).catch(coded);
    await decodeInto(pcm, config, packets, { start: from, length: to - from, from, to });
    return { ...pcm, channels: inKnownLayout(pcm.channels, config.codec) };
  };
}
