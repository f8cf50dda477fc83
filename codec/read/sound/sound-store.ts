import { Backoff } from '../../backoff.js';
import { isOutage, type FramewellError } from '../../errors.js';
import { toError } from '../../outcome.js';
import { cache, type Cached } from '../cache.js';
import type { Pcm } from '../protocol.js';
import type { WorkerLink } from '../worker-link.js';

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

/** The decoded pieces of one video's sound. They count towards the memory budget. */
export class SoundStore {
  readonly #link: WorkerLink;
  readonly #video: number;
  readonly #pieces = new Map<number, Piece & Cached>();
  readonly #loading = new Set<number>();
  readonly #listeners = new Map<Listener, Set<number>>();
  readonly #backoff = new Backoff();

  constructor(link: WorkerLink, video: number) {
    this.#link = link;
    this.#video = video;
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
    // Decoding again is cheap, so the room goes to pictures.
    for (const piece of this.#pieces.values()) if (!piece.isNeeded()) piece.drop();
  }

  pieceAt(time: number): Piece | undefined {
    return this.#pieces.get(indexAt(time));
  }

  clear(): void {
    this.#backoff.cancel();
    this.#listeners.clear();
    for (const piece of this.#pieces.values()) piece.drop();
  }

  #retry(): void {
    for (const [index, { failure }] of this.#pieces) {
      if (isOutage(failure) && !this.#loading.has(index)) void this.#load(index);
    }
  }

  async #load(index: number): Promise<void> {
    const start = index * PIECE;
    this.#loading.add(index);
    const outcome = await this.#link.remote.sound(
      this.#video,
      start,
      start + PIECE + PIECE_OVERLAP,
    );
    this.#loading.delete(index);

    const waiting = (): Listener[] =>
      [...this.#listeners]
        .filter(([, indexes]) => indexes.has(index))
        .map(([listener]) => listener);
    if (waiting().length === 0) return;
    const buffer = 'value' in outcome ? toBuffer(outcome.value) : undefined;
    const piece = {
      start,
      buffer,
      failure: 'failure' in outcome ? toError(outcome.failure) : undefined,
      bytes: buffer ? buffer.length * buffer.numberOfChannels * 4 : 0,
      isNeeded: () => waiting().length > 0,
      drop: () => {
        this.#pieces.delete(index);
        cache.remove(piece);
      },
    };
    if (isOutage(piece.failure)) this.#backoff.schedule(() => this.#retry());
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
