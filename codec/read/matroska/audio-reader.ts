import type { EncodedPacket, InputAudioTrack } from 'mediabunny';
import type { SoundTrack } from '../tracks/demuxed.js';
import type { MatroskaFile } from './elements.js';
import { packetLengthsOf, type PacketLengths } from './packet-length.js';
import { offsetOf, strippedHeaderOf, type TrackReader } from './packets.js';
import { SampleList } from './sample-list.js';

type Setup = Pick<SoundTrack, 'config' | 'strippedHeader'>;

/** A packet that is stated to start further than this from the end of the last follows a gap. In seconds. */
const JITTER = 0.02;

/** Lists an audio track's packets, on a clock that counts its samples. */
export class AudioReader implements TrackReader {
  readonly track: InputAudioTrack;
  readonly #setup: Setup;
  readonly #lengthsOf: PacketLengths;
  readonly #list = new SampleList();
  #clock = -Infinity;

  /** Gives only the format's name, if that is unknown. */
  static async open(track: InputAudioTrack, file: MatroskaFile): Promise<AudioReader | string> {
    const config = await track.getDecoderConfig();
    if (!config) return String(await track.getInternalCodecId());
    const description = (config.description as Uint8Array | undefined)?.slice();
    // Mediabunny has taken the delay off the times. The decoder would trim it from every piece's start.
    if (config.codec === 'opus') description?.fill(0, 10, 12);
    const strippedHeader = await strippedHeaderOf(track, file);
    return new AudioReader(track, { config: { ...config, description }, strippedHeader });
  }

  private constructor(track: InputAudioTrack, setup: Setup) {
    this.track = track;
    this.#setup = setup;
    this.#lengthsOf = packetLengthsOf(setup.config);
  }

  add(packet: EncodedPacket): void {
    const { config, strippedHeader } = this.#setup;
    const [start, length] = [packet.timestamp, packet.duration].map((t) => t * config.sampleRate);
    if (!(Math.abs(start - this.#clock) <= JITTER * config.sampleRate))
      this.#clock = Math.round(start);
    const duration = this.#lengthsOf(packet.data).reduce((a, b) =>
      Math.abs(a - length) <= Math.abs(b - length) ? a : b,
    );
    const size = packet.data.length - (strippedHeader?.length ?? 0);
    this.#list.add({ offset: offsetOf(packet), size, time: this.#clock, duration, sync: 1 });
    this.#clock += duration;
  }

  finish(): SoundTrack | undefined {
    const { samples } = this.#list;
    if (samples.count === 0) return undefined;
    const edits = [{ at: 0, from: 0, to: Infinity }];
    return { ...this.#setup, samples, timescale: this.#setup.config.sampleRate, edits };
  }
}
