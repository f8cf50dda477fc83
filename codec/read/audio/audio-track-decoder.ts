import { joinBytes } from '../../../core/bytes.js';
import { FramewellError, messageOf } from '../../../core/errors.js';
import { lastAtMost } from '../../../core/numbers.js';
import type { ByteRange } from '../bytes/byte-source.js';
import type { CachedFile } from '../bytes/cached-file.js';
import { SampleReader } from '../decode/sample-reader.js';
import type { AudioTrack } from '../tracks/demuxed.js';
import { codecForDecoder, packetForDecoder, type Pcm } from '../tracks/pcm.js';
import { inKnownLayout } from './surround.js';

/**
 * How many seconds to decode before a seek point. Packets depend on earlier ones, so the first few decode wrongly. Opus
 * needs 80 ms, and an MP3 packet's data may begin seven packets before it.
 */
const preRollOf = (codec: string): number => (codec === 'mp3' ? 0.3 : 0.1);
/** If the video starts halfway between two audio samples, this makes every chunk round the same way. */
const TIE_BREAK = 1e-3;
/** A gap or overlap between packets of up to this many seconds is ignored, because many files round their times. */
const JITTER = 0.02;
/** Audio is interleaved with video. Reading across this many bytes of video is quicker than another request. */
const MAX_GAP_BYTES = 256 * 1024;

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
      /** Track time minus video time. */
      const shift = (edit.from - edit.at) / timescale + this.#origin;
      const from = Math.max(start + shift, edit.from / timescale);
      const to = Math.min(end + shift, edit.to / timescale);
      if (from >= to) continue;

      await this.#decode(from, to, signal, (data, time) => {
        if (pcm.channels.length === 0) {
          pcm.sampleRate = data.sampleRate;
          const length = Math.round((end - start) * data.sampleRate);
          pcm.channels = Array.from(
            { length: data.numberOfChannels },
            () => new Float32Array(length),
          );
        }
        const indexOf = (trackTime: number): number =>
          Math.round((trackTime - shift - start) * pcm.sampleRate + TIE_BREAK);
        copyInto(pcm.channels, data, indexOf(time), indexOf(from), indexOf(to));
      });
    }
    return pcm;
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

  async #readPackets(
    first: number,
    last: number,
    signal: AbortSignal,
  ): Promise<EncodedAudioChunk[]> {
    const { samples, timescale, config, strippedHeader } = this.#track;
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
    const chunks = [];
    try {
      for (let n = first; n <= last; n++) {
        const timestamp = Math.round((samples.time[n] / timescale) * 1e6);
        const stored = await file.read(this.#reader.rangeOf(n), signal);
        const packet = strippedHeader ? joinBytes([strippedHeader, stored]) : stored;
        const data = packetForDecoder(config.codec, packet);
        chunks.push(new EncodedAudioChunk({ type: 'key', timestamp, data }));
      }
    } finally {
      for (const hold of holds) hold.release();
    }
    return chunks;
  }

  /** Decodes the packets from `from` to `to`, in track time. `use` gets each output with its start time. */
  async #decode(
    from: number,
    to: number,
    signal: AbortSignal,
    use: (data: AudioData, time: number) => void,
  ): Promise<void> {
    const { samples, timescale, config } = this.#track;
    const first = Math.max(
      0,
      lastAtMost(samples.time, (from - preRollOf(config.codec)) * timescale),
    );
    const last = lastAtMost(samples.time, to * timescale);
    const chunks = await this.#readPackets(first, last, signal);

    const decoderConfig = { ...config, codec: codecForDecoder(config.codec) };
    const outputs: AudioData[] = [];
    let failure: unknown;
    const decoder = new AudioDecoder({
      output: (data) => outputs.push(data),
      error: (error) => (failure = error),
    });
    try {
      decoder.configure(decoderConfig);
      for (const chunk of chunks) decoder.decode(chunk);
      await decoder.flush();
      // The decoder's timestamps ignore gaps, so the file's are used. Outputs are matched to packets from the end,
      // since the first packets may give no output if their data began in earlier ones.
      let time = -Infinity;
      for (const [i, data] of outputs.entries()) {
        const stated = samples.time[last + 1 - outputs.length + i] / timescale;
        if (Math.abs(stated - time) > JITTER) time = stated;
        use(data, time);
        time += data.numberOfFrames / data.sampleRate;
      }
    } catch (thrown) {
      const support = await AudioDecoder.isConfigSupported(decoderConfig).catch(() => undefined);
      if (!support?.supported) throw unsupportedAudio(config.codec);
      throw new FramewellError(
        'damaged',
        `The sound is damaged here (${messageOf(failure ?? thrown)}).`,
      );
    } finally {
      for (const data of outputs) data.close();
      if (decoder.state !== 'closed') decoder.close();
    }
  }
}

export function unsupportedAudio(codec: string): FramewellError {
  const message = `The video's sound is in a format (${codec}) that this browser cannot decode. Convert the video first, which makes it AAC.`;
  return new FramewellError('unsupported-codec', message);
}

/** Copies the samples of `data` that fall from index `from` up to `to`. Its first sample belongs at index `at`. */
function copyInto(
  channels: Float32Array[],
  data: AudioData,
  at: number,
  from: number,
  to: number,
): void {
  const start = Math.max(at, from);
  const frameCount = Math.min(at + data.numberOfFrames, to, channels[0].length) - start;
  if (frameCount <= 0) return;
  for (const [channel, target] of channels.entries()) {
    const planeIndex = Math.min(channel, data.numberOfChannels - 1);
    data.copyTo(target.subarray(start), {
      format: 'f32-planar',
      planeIndex,
      frameOffset: start - at,
      frameCount,
    });
  }
}
