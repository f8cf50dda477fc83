import { Backoff } from '../../../core/backoff.js';
import { isOutage, isUnavailable, type FramewellError } from '../../../core/errors.js';
import { cache, type Cached } from '../cache.js';
import type { Pcm } from '../tracks/pcm.js';

const CHUNK_SECONDS = 0.5;
/** Each piece runs this far into the next, so that any stretch this short lies inside one. */
const OVERLAP_SECONDS = 0.1;

export interface AudioChunk {
  /** In seconds of the video. */
  readonly start: number;
  /** Undefined where there is silence, or a failure. */
  readonly buffer?: AudioBuffer;
  readonly failure?: FramewellError;
}

/** Someone who keeps pieces in the store. */
export interface AudioListener {
  /** A piece that was asked for has come. */
  notice(chunk: AudioChunk): void;
}

type DecodeAudio = (start: number, end: number, signal: AbortSignal) => Promise<Pcm>;

/** The decoded pieces of one video's sound. They count towards the memory budget. */
export class AudioStore {
  readonly #decode: DecodeAudio;
  readonly #chunks = new Map<number, AudioChunk & Cached>();
  readonly #loading = new Map<number, AbortController>();
  readonly #listeners = new Map<AudioListener, Set<number>>();
  readonly #backoff = new Backoff();

  constructor(decode: DecodeAudio) {
    this.#decode = decode;
  }

  /** Has the pieces at these times ready, in place of those that `listener` named before. */
  keep(listener: AudioListener, times: number[]): void {
    const indexes = new Set(times.map(indexAt));
    if ([...indexes].join() === [...(this.#listeners.get(listener) ?? [])].join()) return;
    if (indexes.size > 0) this.#listeners.set(listener, indexes);
    else this.#listeners.delete(listener);
    for (const index of indexes) {
      if (!this.#chunks.has(index) && !this.#loading.has(index)) void this.#load(index);
    }
    for (const [index, stop] of this.#loading) {
      if (this.#listenersOf(index).length > 0) continue;
      this.#loading.delete(index);
      stop.abort();
    }
    // Decoding again is cheap, so the room goes to pictures.
    for (const chunk of this.#chunks.values()) if (!chunk.isNeeded()) chunk.drop();
  }

  chunkAt(time: number): AudioChunk | undefined {
    return this.#chunks.get(indexAt(time));
  }

  /** Asks again for the pieces whose bytes failed to come. After an outage that happens by itself. */
  retry(): void {
    for (const [index, { failure }] of this.#chunks) {
      if (isUnavailable(failure) && !this.#loading.has(index)) void this.#load(index);
    }
  }

  clear(): void {
    this.#backoff.cancel();
    this.#listeners.clear();
    for (const chunk of this.#chunks.values()) chunk.drop();
  }

  #listenersOf(index: number): AudioListener[] {
    return [...this.#listeners]
      .filter(([, indexes]) => indexes.has(index))
      .map(([listener]) => listener);
  }

  async #load(index: number): Promise<void> {
    const start = index * CHUNK_SECONDS;
    const stop = new AbortController();
    this.#loading.set(index, stop);
    const decoding = this.#decode(start, start + CHUNK_SECONDS + OVERLAP_SECONDS, stop.signal);
    const [result] = await Promise.allSettled([decoding]);
    if (stop.signal.aborted) return;
    this.#loading.delete(index);

    const listeners = (): AudioListener[] => this.#listenersOf(index);
    if (listeners().length === 0) return;
    const buffer = result.status === 'fulfilled' ? toBuffer(result.value) : undefined;
    const chunk = {
      start,
      buffer,
      failure: result.status === 'rejected' ? (result.reason as FramewellError) : undefined,
      bytes: buffer ? buffer.length * buffer.numberOfChannels * 4 : 0,
      isNeeded: () => listeners().length > 0,
      drop: () => {
        this.#chunks.delete(index);
        cache.remove(chunk);
      },
    };
    if (isOutage(chunk.failure)) this.#backoff.schedule(() => this.retry());
    else this.#backoff.reset();
    this.#chunks.get(index)?.drop();
    this.#chunks.set(index, chunk);
    cache.use(chunk);
    cache.trim();
    for (const listener of listeners()) listener.notice(chunk);
  }
}

const indexAt = (time: number): number => Math.max(0, Math.floor(time / CHUNK_SECONDS));

function toBuffer({ sampleRate, channels }: Pcm): AudioBuffer | undefined {
  if (channels.length === 0) return undefined;
  const buffer = new AudioBuffer({
    sampleRate,
    numberOfChannels: channels.length,
    length: channels[0].length,
  });
  channels.forEach((samples, channel) => buffer.copyToChannel(samples, channel));
  return buffer;
}
