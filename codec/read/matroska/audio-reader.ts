import type { EncodedPacket, InputAudioTrack } from 'mediabunny';
import { bodiesOf, trackEntriesIn, unsignedOf } from '../../../core/formats/ebml.js';
import type { AudioTrack } from '../tracks/demuxed.js';
import type { MatroskaFile } from './elements.js';
import { packetLengthsOf, type PacketLengths } from './packet-length.js';
import { offsetOf, strippedHeaderOf, type TrackReader } from './packets.js';
import { SampleList } from './sample-list.js';

type AudioSetup = Pick<AudioTrack, 'config' | 'strippedHeader'>;

/** A packet whose timestamp is within this many seconds of the previous packet's end follows it without a gap. */
const JITTER = 0.02;

const HEAD_BYTES = 256 * 1024;
const [TRACK_NUMBER, CODEC_PRIVATE] = [0xd7, 0x63a2];
/** Codec names by their format tag in a WAV header. */
const COMPANDED: Partial<Record<number, string>> = { 6: 'alaw', 7: 'ulaw' };

/** Mediabunny does not know A-law and µ-law, which Matroska describes with a WAV file's header. */
export async function configOf(
  track: InputAudioTrack,
  file: MatroskaFile,
): Promise<AudioDecoderConfig | null> {
  if ((await track.getInternalCodecId()) !== 'A_MS/ACM') return track.getDecoderConfig();
  const head = await file.read({ start: 0, end: Math.min(file.size, HEAD_BYTES) });
  const entry = trackEntriesIn(head).find(
    (each) => unsignedOf(bodiesOf(each, TRACK_NUMBER)[0] ?? []) === track.id,
  );
  const [low, high] = bodiesOf(entry, CODEC_PRIVATE)[0] ?? [];
  const codec = COMPANDED[low + 256 * high];
  if (!codec) return null;
  return {
    codec,
    sampleRate: await track.getSampleRate(),
    numberOfChannels: await track.getNumberOfChannels(),
  };
}

/** Lists an audio track's packets. Times are counted in audio samples. */
export class AudioReader implements TrackReader {
  readonly track: InputAudioTrack;
  readonly #setup: AudioSetup;
  readonly #lengthsOf: PacketLengths;
  readonly #list = new SampleList();
  #clock = -Infinity;

  static async open(
    track: InputAudioTrack,
    config: AudioDecoderConfig,
    file: MatroskaFile,
  ): Promise<AudioReader> {
    const description = (config.description as Uint8Array | undefined)?.slice();
    // Clears the pre-skip. Mediabunny has subtracted it from the times, and the decoder would trim it from every chunk.
    if (config.codec === 'opus') description?.fill(0, 10, 12);
    const strippedHeader = await strippedHeaderOf(track, file);
    return new AudioReader(track, { config: { ...config, description }, strippedHeader });
  }

  private constructor(track: InputAudioTrack, setup: AudioSetup) {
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

  finish(): AudioTrack | undefined {
    const { samples } = this.#list;
    if (samples.count === 0) return undefined;
    const edits = [{ at: 0, from: 0, to: Infinity }];
    return { ...this.#setup, samples, timescale: this.#setup.config.sampleRate, edits };
  }
}
