// The worker that reads, mixes and encodes a take's audio. It is not the one that writes: Chrome
// hands over one buffer for each turn of an event loop, and a loop that is busy with pictures
// turns too seldom.

import { wrap } from 'comlink';
import { toFailure, type Failure } from '../../outcome.js';
import type { Packet, TrackConfig } from '../packets.js';
import { LiveSound } from './live-sound.js';
import { SoundEncoder } from './sound-encoder.js';
import type { Gap } from './sound-placer.js';
import type { SoundTap } from './tap-reader.js';

export interface MixRequest {
  taps: SoundTap[];
  /** The numbers of the taps whose first audio is worth waiting for. */
  running: number[];
  /** The page's clock less this worker's, in seconds. */
  clockOffset: number;
  sampleRate: number;
}

/** What the worker that writes offers to the one that mixes. */
export interface SoundReceiver {
  describeSound(config: TrackConfig): void;
  addSoundPacket(packet: Packet): void;
  failSound(failure: Failure): void;
}

export interface Mixing {
  live: LiveSound;
  encoder: SoundEncoder;
  /** Resolves once the writer has the last packet, and the page the last gap. */
  finish(): Promise<void>;
}

/** Resolves once the audio is flowing. `port` leads to the worker that writes. */
export async function startMixing(
  { taps, running, clockOffset, sampleRate }: MixRequest,
  port: MessagePort,
  onGap: (tap: number, gap: Gap) => unknown,
): Promise<Mixing> {
  const writer = wrap<SoundReceiver>(port);
  const latest: { packet?: unknown; gap?: unknown } = {};
  const encoder = await SoundEncoder.open(sampleRate, {
    describe: (_, config) => void writer.describeSound(config),
    add: (packet) => void (latest.packet = writer.addSoundPacket(packet)),
    fail: (error) => void (latest.packet = writer.failSound(toFailure(error))),
  });
  const live = new LiveSound(taps, clockOffset, {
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
