// A take's audio is read, mixed and encoded in a worker apart from the writer. Chrome delivers one audio buffer for
// each turn of the event loop, and a loop that is busy with video frames turns too seldom to keep up.

import { wrap } from 'comlink';
import { toErrorData, type ErrorData } from '../../workers/errors.js';
import type { EncodedPacket, TrackConfig } from '../packets.js';
import { LiveMixer } from './live-mixer.js';
import { AudioTrackEncoder } from './audio-track-encoder.js';
import type { Gap } from './audio-aligner.js';
import type { AudioTap } from './tap-reader.js';

export interface MixRequest {
  taps: AudioTap[];
  /** The indexes of the taps that are running, whose first audio is waited for. */
  running: number[];
  /** The page's clock minus this worker's, in seconds. */
  clockOffset: number;
  sampleRate: number;
}

/** The calls that the mixing worker makes on the writing worker. */
export interface AudioReceiver {
  describeAudio(config: TrackConfig): void;
  addAudioPacket(packet: EncodedPacket): void;
  failAudio(failure: ErrorData): void;
}

export interface Mixing {
  live: LiveMixer;
  encoder: AudioTrackEncoder;
  /** Resolves once the writer has received the last packet, and the page has been told of the last gap. */
  finish(): Promise<void>;
}

/** Resolves once audio is arriving. `port` is connected to the writing worker. */
export async function startMixing(
  { taps, running, clockOffset, sampleRate }: MixRequest,
  port: MessagePort,
  onGap: (tap: number, gap: Gap) => unknown,
): Promise<Mixing> {
  const writer = wrap<AudioReceiver>(port);
  const latest: { packet?: unknown; gap?: unknown } = {};
  const encoder = await AudioTrackEncoder.open(sampleRate, {
    describe: (_, config) => void writer.describeAudio(config),
    add: (packet) => void (latest.packet = writer.addAudioPacket(packet)),
    fail: (error) => void (latest.packet = writer.failAudio(toErrorData(error))),
  });
  const live = new LiveMixer(taps, clockOffset, {
    sampleRate,
    write: (audio) => encoder.encode(audio),
    gap: (tap, gap) => (latest.gap = onGap(tap, gap)),
  });
  await live.catchUp(running);
  return {
    live,
    encoder,
    async finish() {
      await live.finish();
      await encoder.flush();
      await Promise.all([latest.packet, latest.gap]);
    },
  };
}
