// The worker that reads, mixes and encodes a take's audio. It is not the one that writes: Chrome
// hands over one buffer for each turn of an event loop, and a loop that is busy with pictures
// turns too seldom.

import { wrap } from 'comlink';
import { toErrorData, type ErrorData } from '../../workers/errors.js';
import type { EncodedPacket, TrackConfig } from '../packets.js';
import { LiveMixer } from './live-mixer.js';
import { AudioTrackEncoder } from './audio-track-encoder.js';
import type { Gap } from './audio-aligner.js';
import type { AudioTap } from './tap-reader.js';

export interface MixRequest {
  taps: AudioTap[];
  /** The numbers of the taps whose first audio is worth waiting for. */
  running: number[];
  /** The page's clock less this worker's, in seconds. */
  clockOffset: number;
  sampleRate: number;
}

/** What the worker that writes offers to the one that mixes. */
export interface AudioReceiver {
  describeAudio(config: TrackConfig): void;
  addAudioPacket(packet: EncodedPacket): void;
  failAudio(failure: ErrorData): void;
}

export interface Mixing {
  live: LiveMixer;
  encoder: AudioTrackEncoder;
  /** Resolves once the writer has the last packet, and the page the last gap. */
  finish(): Promise<void>;
}

/** Resolves once the audio is flowing. `port` leads to the worker that writes. */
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
    write: (sound) => encoder.encode(sound),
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
