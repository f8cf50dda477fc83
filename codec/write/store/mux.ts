import { EncodedAudioPacketSource, EncodedPacket, EncodedVideoPacketSource } from 'mediabunny';
import { MkvOutputFormat, Mp4OutputFormat, Output, StreamTarget } from 'mediabunny';
import type { StreamTargetChunk } from 'mediabunny';
import type { TrackName } from '../packets.js';
import type { Container } from '../plan.js';
import type { JournalContents } from './read-journal.js';

/** Writes a journal as a file. `write` mostly appends, and goes back to fill in the index. */
export async function mux(
  journal: JournalContents,
  container: Container,
  fps: number,
  write: (bytes: Uint8Array<ArrayBuffer>, at: number) => void,
): Promise<void> {
  const { configs, entries } = journal;
  const countOf = (name: TrackName): number => entries.filter(({ track }) => track === name).length;
  const stream = new WritableStream<StreamTargetChunk>({
    write: ({ data, position }) => write(data, position),
  });
  const output = new Output({
    // The number of packets is known, so room for the index can be reserved at the start, where players need it.
    format:
      container === 'mp4' ? new Mp4OutputFormat({ fastStart: 'reserve' }) : new MkvOutputFormat(),
    target: new StreamTarget(stream, { chunked: true, chunkSize: 4 * 2 ** 20 }),
  });

  const video = new EncodedVideoPacketSource(
    configs.picture!.codec.startsWith('avc') ? 'avc' : 'vp9',
  );
  const audio = new EncodedAudioPacketSource(configs.sound?.codec === 'opus' ? 'opus' : 'aac');
  output.addVideoTrack(video, { frameRate: fps, maximumPacketCount: countOf('picture') });
  if (countOf('sound') > 0) output.addAudioTrack(audio, { maximumPacketCount: countOf('sound') });
  await output.start();

  // Matroska counts the audio encoder's delay into the file's length.
  const delay =
    container === 'mkv' ? -(entries.find(({ track }) => track === 'sound')?.time ?? 0) : 0;
  for (const entry of entries) {
    const { track, key, time } = entry;
    const duration =
      track === 'sound' ? Math.min(entry.duration, journal.end! - delay - time) : entry.duration;
    if (duration <= 0) continue;
    const packet = new EncodedPacket(
      await journal.bytesOf(entry),
      key ? 'key' : 'delta',
      time,
      duration,
    );
    if (track === 'picture') await video.add(packet, { decoderConfig: configs.picture });
    else await audio.add(packet, { decoderConfig: configs.sound as AudioDecoderConfig });
  }
  await output.finalize();
}
