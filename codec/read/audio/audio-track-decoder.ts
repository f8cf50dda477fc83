import { joinBytes } from '../../../core/bytes.js';

import { lastAtMost } from '../../../core/numbers.js';
import type { ByteRange } from '../bytes/byte-source.js';
import type { CachedFile } from '../bytes/cached-file.js';
import { SampleReader } from '../decode/sample-reader.js';
import type { AudioTrack } from '../tracks/demuxed.js';
import type { Edit } from '../tracks/edits.js';
import type { Pcm } from '../tracks/pcm.js';
import { AAC_PACKET, decodeInto, JITTER, preRollOf, type AudioPacket } from './decode-packets.js';
import { inKnownLayout } from './surround.js';

/** Audio is interleaved with video. Reading across this many bytes of video is quicker than another request. */
const MAX_GAP_BYTES = 256 * 1024;
/** Cameras end their audio up to this many seconds before the last frame. */
const MAX_SHORTFALL = 0.05;

/** Decodes any time range of a file's audio. Times are in seconds from the video's first frame. */
export class AudioTrackDecoder {
  readonly #track: AudioTrack;
  readonly #reader: SampleReader;
  readonly #origin: number;

  /** `origin` is when the first frame starts on the file's clock. */
  constructor(file: CachedFile, track: AudioTrack, origin: number) {
    this.#track = track;
    this.#origin = origin;
    this.#reader = new SampleReader(file, track.samples);
  }

  /** The audio from `start` up to `end`. It has no channels if the track has no packets there. */
  async read(start: number, end: number, signal: AbortSignal): Promise<Pcm> {
    const { sampleRate, channels } = await this.#readChannels(start, end, signal);
    return { sampleRate, channels: inKnownLayout(channels, this.#track.config.codec) };
  }

  async #readChannels(start: number, end: number, signal: AbortSignal): Promise<Pcm> {
    const { timescale, edits, config } = this.#track;
    const pcm: Pcm = { sampleRate: config.sampleRate, channels: [] };
    for (const edit of edits) {
      const shift = this.#shiftOf(edit);
      const from = Math.max(start + shift, edit.from / timescale);
      const to = Math.min(end + shift, edit.to / timescale);
      if (from >= to) continue;

      const packets = await this.#readPackets(from - preRollOf(config.codec), to, signal);
      await decodeInto(pcm, config, packets, {
        start: start + shift,
        length: end - start,
        from,
        to,
      });
    }
    return pcm;
  }

  /**
   * The track's setup if its packets can be copied as the audio from `start` to `end`: it is plain AAC, and runs through
   * that time without a gap or an edit.
   */
  copyableConfig(start: number, end: number): AudioDecoderConfig | undefined {
    const { config, edits, samples, timescale } = this.#track;
    if (config.codec !== 'mp4a.40.2' || config.sampleRate > 48_000 || edits.length !== 1)
      return undefined;
    const [from, to] = [start, end - MAX_SHORTFALL].map(
      (time) => (time + this.#shiftOf(edits[0])) * timescale,
    );
    const [first, last] = [from, to].map((time) => lastAtMost(samples.time, time + 0.5));
    const packetTicks = (AAC_PACKET * timescale) / config.sampleRate;
    const isInside =
      first >= 0 &&
      from + 0.5 >= edits[0].from &&
      to <= Math.min(edits[0].to, samples.time[last] + packetTicks);
    const isSteady = samples.time
      .subarray(first, last + 1)
      .every(
        (time, n) => Math.abs(time - samples.time[first] - n * packetTicks) <= JITTER * timescale,
      );
    return isInside && isSteady ? config : undefined;
  }

  /** The packets that start from `start` up to `end`, of a track that can be copied. The caller owns their bytes. */
  async packets(start: number, end: number, signal: AbortSignal): Promise<AudioPacket[]> {
    const shift = this.#shiftOf(this.#track.edits[0]);
    return (await this.#readPackets(start + shift, end + shift, signal))
      .filter(({ time }) => time >= start + shift && time < end + shift)
      .map(({ time, data }) => ({ time: time - shift, data: data.slice() }));
  }

  /** Track time minus video time, inside an edit. */
  #shiftOf({ from, at }: Edit): number {
    return (from - at) / this.#track.timescale + this.#origin;
  }

  /** The loudest sample, from 0 to 1, in each of `count` equal parts of the time from `start` to `end`. */
  async peaks(
    start: number,
    end: number,
    count: number,
    signal: AbortSignal,
  ): Promise<Float32Array> {
    const peaks = new Float32Array(count);
    for (const samples of (await this.#readChannels(start, end, signal)).channels) {
      const samplesPerPart = samples.length / count;
      for (let part = 0; part < count; part++) {
        let i = Math.floor(part * samplesPerPart);
        let peak = peaks[part];
        const next = Math.max(i + 1, Math.floor((part + 1) * samplesPerPart));
        for (; i < next; i++) peak = Math.max(peak, Math.abs(samples[i] || 0));
        peaks[part] = Math.min(1, peak);
      }
    }
    return peaks;
  }

  /** The packets from `from` to `to`, in track time. */
  async #readPackets(from: number, to: number, signal: AbortSignal): Promise<AudioPacket[]> {
    const { samples, timescale, strippedHeader } = this.#track;
    const first = Math.max(0, lastAtMost(samples.time, from * timescale));
    const last = lastAtMost(samples.time, to * timescale);
    const { file } = this.#reader;
    const blocks: ByteRange[] = [];
    for (let n = first; n <= last; n++) {
      const range = this.#reader.rangeOf(n);
      const block = blocks.at(-1);
      const joins = block && range.start >= block.end && range.start - block.end <= MAX_GAP_BYTES;
      if (joins) blocks[blocks.length - 1] = { start: block.start, end: range.end };
      else blocks.push(range);
    }

    const holds = blocks.map((block) => file.hold(block));
    const packets = [];
    try {
      for (let n = first; n <= last; n++) {
        const stored = await file.read(this.#reader.rangeOf(n), signal);
        const data = strippedHeader ? joinBytes([strippedHeader, stored]) : stored;
        packets.push({ time: samples.time[n] / timescale, data });
      }
    } finally {
      for (const hold of holds) hold.release();
    }
    return packets;
  }
}
