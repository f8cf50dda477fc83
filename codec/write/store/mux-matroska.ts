import { EncodedAudioPacketSource, EncodedPacket, EncodedVideoPacketSource } from 'mediabunny';
import { MkvOutputFormat, Output, StreamTarget } from 'mediabunny';
import type { StreamTargetChunk } from 'mediabunny';

import type { JournalContents } from './read-journal.js';

/** Writes a journal as a Matroska file. `write` mostly appends, and goes back to fill in the index. */
export async function muxMatroska(
  journal: JournalContents,
  fps: number,
  write: (bytes: Uint8Array<ArrayBuffer>, at: number) => void,
): Promise<void> {
  const { configs, entries } = journal;
  const firstSound = entries.find(({ track }) => track === 'sound');
  const stream = new WritableStream<StreamTargetChunk>({
    write: ({ data, position }) => write(data, position),
  });
  const output = new Output({
    format: new MkvOutputFormat(),
    target: new StreamTarget(stream, { chunked: true, chunkSize: 4 * 2 ** 20 }),
  });

  const video = new EncodedVideoPacketSource(
    configs.picture!.codec.startsWith('avc') ? 'avc' : 'vp9',
  );
  const audio = new EncodedAudioPacketSource(configs.sound?.codec === 'opus' ? 'opus' : 'aac');
  output.addVideoTrack(video, { frameRate: fps });
  if (firstSound) output.addAudioTrack(audio);
  await output.start();

  // Matroska counts the audio encoder's delay into the file's length.
  const delay = -(firstSound?.time ?? 0);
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
