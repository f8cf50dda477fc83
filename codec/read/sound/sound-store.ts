import { Backoff } from '../../backoff.js';
import { isOutage, isUnavailable, type FramewellError } from '../../errors.js';
import { cache, type Cached } from '../cache.js';
import type { Pcm } from '../protocol.js';

const PIECE = 0.5;
/** Each piece runs this far into the next, so that any stretch this short lies inside one. */
const PIECE_OVERLAP = 0.1;

export interface Piece {
  /** In seconds of the video. */
  readonly start: number;
  /** Undefined where there is silence, or a failure. */
  readonly buffer?: AudioBuffer;
  readonly failure?: FramewellError;
}

/** Someone who keeps pieces in the store. */
export interface Listener {
  /** A piece that was asked for has come. */
  notice(piece: Piece): void;
}

type Decode = (start: number, end: number, signal: AbortSignal) => Promise<Pcm>;

/** The decoded pieces of one video's sound. They count towards the memory budget. */
export class SoundStore {
  readonly #decode: Decode;
  readonly #pieces = new Map<number, Piece & Cached>();
  readonly #loading = new Map<number, AbortController>();
  readonly #listeners = new Map<Listener, Set<number>>();
  readonly #backoff = new Backoff();

  constructor(decode: Decode) {
    this.#decode = decode;
  }

  /** Has the pieces at these times ready, in place of those that `listener` named before. */
  keep(listener: Listener, times: number[]): void {
    const indexes = new Set(times.map(indexAt));
    if ([...indexes].join() === [...(this.#listeners.get(listener) ?? [])].join()) return;
    if (indexes.size > 0) this.#listeners.set(listener, indexes);
    else this.#listeners.delete(listener);
    for (const index of indexes) {
      if (!this.#pieces.has(index) && !this.#loading.has(index)) void this.#load(index);
    }
    for (const [index, stop] of this.#loading) {
      if (this.#waitingFor(index).length > 0) continue;
      this.#loading.delete(index);
      stop.abort();
    }
    // Decoding again is cheap, so the room goes to pictures.
    for (const piece of this.#pieces.values()) if (!piece.isNeeded()) piece.drop();
  }

  pieceAt(time: number): Piece | undefined {
    return this.#pieces.get(indexAt(time));
  }

  /** Asks again for the pieces whose bytes failed to come. After an outage that happens by itself. */
  retry(): void {
    for (const [index, { failure }] of this.#pieces) {
      if (isUnavailable(failure) && !this.#loading.has(index)) void this.#load(index);
    }
  }

  clear(): void {
    this.#backoff.cancel();
    this.#listeners.clear();
    for (const piece of this.#pieces.values()) piece.drop();
  }

  #waitingFor(index: number): Listener[] {
    return [...this.#listeners]
      .filter(([, indexes]) => indexes.has(index))
      .map(([listener]) => listener);
  }

  async #load(index: number): Promise<void> {
    const start = index * PIECE;
    const stop = new AbortController();
    this.#loading.set(index, stop);
    const decoding = this.#decode(start, start + PIECE + PIECE_OVERLAP, stop.signal);
    const [result] = await Promise.allSettled([decoding]);
    if (stop.signal.aborted) return;
    this.#loading.delete(index);

    const waiting = (): Listener[] => this.#waitingFor(index);
    if (waiting().length === 0) return;
    const buffer = result.status === 'fulfilled' ? toBuffer(result.value) : undefined;
    const piece = {
      start,
      buffer,
      failure: result.status === 'rejected' ? (result.reason as FramewellError) : undefined,
      bytes: buffer ? buffer.length * buffer.numberOfChannels * 4 : 0,
      isNeeded: () => waiting().length > 0,
      drop: () => {
        this.#pieces.delete(index);
        cache.remove(piece);
      },
    };
    if (isOutage(piece.failure)) this.#backoff.schedule(() => this.retry());
    else this.#backoff.reset();
    this.#pieces.get(index)?.drop();
    this.#pieces.set(index, piece);
    cache.use(piece);
    cache.trim();
    for (const listener of waiting()) listener.notice(piece);
  }
}

const indexAt = (time: number): number => Math.max(0, Math.floor(time / PIECE));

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
