import { unlessAborted } from '../../../core/abort.js';
import { badArgument, FramewellError } from '../../../core/errors.js';
import { packPeak, PEAKS_PER_SECOND, unpackPeak } from '../../../core/formats/preview.js';

export interface PeaksOptions {
  /** The start of the time range, in seconds. Default: `0`. */
  start?: number;
  /** The end of the time range, in seconds. Default: the video's end. */
  end?: number;
  /** How many equal parts the time from `start` to `end` is divided into. */
  count: number;
  /** Cancels the call. */
  signal?: AbortSignal;
}

/** The worker's calls that give peaks. */
export interface PeakSource {
  /** The peaks that a converted video carries. */
  stored(): Promise<Uint8Array | undefined>;
  decode(start: number, end: number, count: number, signal?: AbortSignal): Promise<Float32Array>;
}

/** Audio is decoded in chunks this long, so that the worker is soon free to decode frames. */
const CHUNK_SECONDS = 4;
const CHUNK_PEAKS = CHUNK_SECONDS * PEAKS_PER_SECOND;
/** The table takes 100 bytes a second, and a file may state any length. */
const MAX_HOURS = 100;
const MAX_PARTS = 10_000_000;

/** The peaks of one video's audio. They come from a table that is read from the file, or filled by decoding. */
export class Peaks {
  readonly #source: PeakSource;
  readonly #duration: number;
  readonly #hasAudio: boolean;
  #table?: Promise<{ peaks: Uint8Array; hasChunk: Uint8Array }>;

  constructor(source: PeakSource, duration: number, hasAudio: boolean) {
    this.#source = source;
    this.#duration = duration;
    this.#hasAudio = hasAudio;
  }

  /** The loudest sample of any channel, from 0 to 1, in each part. */
  async of(options: PeaksOptions): Promise<Float32Array> {
    const { start = 0, end = this.#duration, count, signal } = options ?? {};
    if (!(Number.isFinite(start) && Number.isFinite(end) && start < end)) {
      const message = `Peaks need a start before their end, in seconds, unlike ${start} and ${end}.`;
      throw badArgument(message);
    }
    if (!Number.isInteger(count) || count < 1 || count > MAX_PARTS) {
      const message = `A count of peaks is a whole number from 1 to ${MAX_PARTS}, not ${count}.`;
      throw badArgument(message);
    }
    signal?.throwIfAborted();
    const parts = new Float32Array(count);
    const length = (end - start) / count;
    if (!this.#hasAudio) return parts;
    if (length * PEAKS_PER_SECOND < 0.999) await this.#decodeInto(parts, start, length, signal);
    else await this.#lookUpInto(parts, start, length, signal);
    return parts;
  }

  async #decodeInto(
    parts: Float32Array,
    start: number,
    length: number,
    signal?: AbortSignal,
  ): Promise<void> {
    const step = Math.floor(CHUNK_SECONDS / length);
    for (let part = 0; part < parts.length; part += step) {
      const count = Math.min(step, parts.length - part);
      const [from, to] = [start + part * length, start + (part + count) * length];
      if (to > 0 && from < this.#duration)
        parts.set(await this.#source.decode(from, to, count, signal), part);
    }
  }

  async #lookUpInto(
    parts: Float32Array,
    start: number,
    length: number,
    signal?: AbortSignal,
  ): Promise<void> {
    const { peaks, hasChunk } = await unlessAborted(this.#loadTable(), signal);
    const edgeOf = (part: number): number =>
      Math.max(0, Math.round((start + part * length) * PEAKS_PER_SECOND));

    const endChunk = Math.min(hasChunk.length, edgeOf(parts.length) / CHUNK_PEAKS);
    for (let chunk = Math.floor(edgeOf(0) / CHUNK_PEAKS); chunk < endChunk; chunk++) {
      if (hasChunk[chunk]) continue;
      const from = chunk * CHUNK_SECONDS;
      const decoded = await this.#source.decode(from, from + CHUNK_SECONDS, CHUNK_PEAKS, signal);
      peaks.set(decoded.map(packPeak), chunk * CHUNK_PEAKS);
      hasChunk[chunk] = 1;
    }
    for (let part = 0; part < parts.length; part++) {
      const within = peaks.subarray(edgeOf(part), edgeOf(part + 1));
      parts[part] = unpackPeak(within.reduce((a, b) => Math.max(a, b), 0));
    }
  }

  #loadTable(): Promise<{ peaks: Uint8Array; hasChunk: Uint8Array }> {
    if (this.#duration > MAX_HOURS * 3600) {
      const message = `The video is longer than ${MAX_HOURS} hours, which is too long for a waveform.`;
      throw new FramewellError('too-large', message);
    }
    const chunks = Math.ceil(this.#duration / CHUNK_SECONDS);
    return (this.#table ??= this.#source.stored().then(
      (stored) => ({
        peaks: stored ?? new Uint8Array(chunks * CHUNK_PEAKS),
        hasChunk: new Uint8Array(chunks).fill(stored ? 1 : 0),
      }),
      (error: unknown) => {
        this.#table = undefined;
        throw error;
      },
    ));
  }
}
