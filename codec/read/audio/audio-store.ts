import { Backoff } from '../../../core/backoff.js';
import { isOutage, isUnavailable, type FramewellError } from '../../../core/errors.js';
import { cache, type Cached } from '../cache.js';
import type { Pcm } from '../tracks/pcm.js';

const CHUNK_SECONDS = 0.5;
/** Each chunk overlaps the next by this much, so that any interval this short lies wholly inside one chunk. */
const OVERLAP_SECONDS = 0.1;

export interface AudioChunk {
  /** In seconds from the video's start. */
  readonly start: number;
  /** Undefined where there is silence, or a failure. */
  readonly buffer?: AudioBuffer;
  readonly failure?: FramewellError;
}

/** A user of the store's chunks. */
export interface ChunkListener {
  /** Called when a chunk that the listener asked for has been decoded or has failed. */
  chunkLoaded(chunk: AudioChunk): void;
}

/** Gives the audio from `start` up to `end`, in seconds. */
export type DecodeAudio = (start: number, end: number, signal: AbortSignal) => Promise<Pcm>;

/** A video or an audio file, as far as its audio is concerned. */
export interface AudioSource {
  readonly audio: AudioStore;
  readonly closed: AbortSignal;
}

/** The decoded chunks of one file's audio. They count towards the memory budget. */
export class AudioStore {
  /** Decodes without keeping anything. */
  readonly decode: DecodeAudio;
  readonly #chunks = new Map<number, AudioChunk & Cached>();
  readonly #loading = new Map<number, AbortController>();
  readonly #listeners = new Map<ChunkListener, Set<number>>();
  readonly #backoff = new Backoff();
  #onUnused?: () => void;

  constructor(decode: DecodeAudio) {
    this.decode = decode;
  }

  /** Decodes and keeps the chunks at these times. This replaces the times that `listener` gave before. */
  keep(listener: ChunkListener, times: number[]): void {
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
    // Audio is cheap to decode again, so unneeded chunks are dropped at once to leave the budget to frames.
    for (const chunk of this.#chunks.values()) if (!chunk.isNeeded()) chunk.drop();
    if (this.#listeners.size === 0) this.#onUnused?.();
  }

  /** Calls `action` as soon as no listener keeps any chunk. */
  whenUnused(action: () => void): void {
    if (this.#listeners.size === 0) action();
    else this.#onUnused = action;
  }

  chunkAt(time: number): AudioChunk | undefined {
    return this.#chunks.get(indexAt(time));
  }

  /** Retries the chunks whose bytes could not be fetched. After an outage this is called automatically. */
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

  #listenersOf(index: number): ChunkListener[] {
    return [...this.#listeners]
      .filter(([, indexes]) => indexes.has(index))
      .map(([listener]) => listener);
  }

  async #load(index: number): Promise<void> {
    const start = index * CHUNK_SECONDS;
    const stop = new AbortController();
    this.#loading.set(index, stop);
    const decoding = this.decode(start, start + CHUNK_SECONDS + OVERLAP_SECONDS, stop.signal);
    const [result] = await Promise.allSettled([decoding]);
    if (stop.signal.aborted) return;
    this.#loading.delete(index);

    const listeners = (): ChunkListener[] => this.#listenersOf(index);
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
    for (const listener of listeners()) listener.chunkLoaded(chunk);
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
