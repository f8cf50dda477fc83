import { unlessAborted } from '../../../core/abort.js';
import { partitionPoint } from '../../../core/numbers.js';
import type { CacheEntry, LruCache } from '../lru-cache.js';
import type { ByteRange, Bytes, ByteSource } from './byte-source.js';

/** A reader's claim on a range, which is fetched and kept until it is released. */
export interface Hold extends ByteRange {
  /** Set once some of the range has failed to come. A new hold tries again. */
  readonly failure?: { error: unknown };
  release(): void;
}

interface ActiveHold extends Hold {
  failure?: { error: unknown };
  changed(): void;
}

interface CachedBlock extends ByteRange, CacheEntry {
  readonly data: Bytes;
}

/** A request that is under way. Its start moves up as the bytes come. */
interface Transfer {
  start: number;
  readonly end: number;
  readonly stop: AbortController;
}

const BLOCK_BYTES = 2 * 1024 * 1024;
const BLOCKS_AHEAD = 3;

const overlap = (a: ByteRange, b: ByteRange): boolean => a.start < b.end && b.start < a.end;

/**
 * The bytes of one file, for all its readers. No byte is requested while it is here or on its way,
 * each can be used as soon as it has come, and a request that nobody needs any more is cancelled.
 */
export class CachedFile {
  readonly size: number;
  readonly #source: ByteSource;
  readonly #cache: LruCache;
  /** In the file's order. */
  readonly #pieces: CachedBlock[] = [];
  readonly #transfers = new Set<Transfer>();
  readonly #holders = new Set<ActiveHold>();
  readonly #closed = new AbortController();
  #blockRead?: number;

  constructor(source: ByteSource, cache: LruCache) {
    this.size = source.size;
    this.#source = source;
    this.#cache = cache;
  }

  has(range: ByteRange): boolean {
    return gapsIn(range, this.#piecesIn(range)).length === 0;
  }

  /** Whether all of a range is here or on its way. */
  expects(range: ByteRange): boolean {
    return this.#unrequested(range).length === 0;
  }

  /** A range's bytes, if they are all here. They are shared: the caller must not change or transfer them. */
  peek(range: ByteRange): Bytes | undefined {
    const pieces = this.#piecesIn(range);
    if (gapsIn(range, pieces).length > 0) return undefined;
    const parts = pieces.map((piece) => {
      this.#cache.use(piece);
      return piece.data.subarray(Math.max(0, range.start - piece.start), range.end - piece.start);
    });
    if (parts.length === 1) return parts[0];
    const bytes = new Uint8Array(range.end - range.start);
    parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
    return bytes;
  }

  /** `changed` is called whenever some of the range has come or failed. */
  hold({ start, end }: ByteRange, changed: () => void = () => {}): Hold {
    const holder: ActiveHold = { start, end, changed, release: () => this.#release(holder) };
    if (this.#closed.signal.aborted) return holder;
    this.#holders.add(holder);
    for (const gap of this.#unrequested(holder)) void this.#fetch(gap);
    return holder;
  }

  /** Waits until a range is here. */
  load(range: ByteRange, signal?: AbortSignal): Promise<void> {
    return this.#whenHere(range, signal, () => {});
  }

  /** The bytes are shared, as those of `peek` are. */
  async read(range: ByteRange, signal?: AbortSignal): Promise<Bytes> {
    return this.peek(range) ?? this.#whenHere(range, signal, () => this.peek(range)!);
  }

  /** Fetches a range that is about to be read. Whoever reads it will meet a failure again. */
  prefetch({ start, end }: ByteRange): void {
    const range = { start, end: Math.min(end, this.size) };
    if (start < range.end) this.load(range).catch(() => {});
  }

  /** For one who reads the whole file in order: has what follows `offset` fetched, in a few large requests. */
  readAhead(offset: number): void {
    const block = Math.floor(offset / BLOCK_BYTES);
    if (block === this.#blockRead) return;
    this.#blockRead = block;
    for (let n = block; n < block + BLOCKS_AHEAD; n++)
      this.prefetch({ start: n * BLOCK_BYTES, end: (n + 1) * BLOCK_BYTES });
  }

  close(): void {
    this.#closed.abort();
    for (const holder of this.#holders) holder.release();
    for (const piece of this.#pieces.splice(0)) this.#cache.remove(piece);
  }

  async #whenHere<T>(range: ByteRange, signal: AbortSignal | undefined, use: () => T): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const check = (): void => {
      if (this.has(range)) resolve();
      else if (hold.failure) reject(hold.failure.error);
    };
    const hold = this.hold(range, check);
    try {
      check();
      await unlessAborted(promise, this.#closed.signal, signal);
      return use();
    } finally {
      hold.release();
    }
  }

  async #fetch(range: ByteRange): Promise<void> {
    const transfer: Transfer = { ...range, stop: new AbortController() };
    const { signal } = transfer.stop;
    this.#transfers.add(transfer);
    const receive = (bytes: Bytes): void => {
      if (signal.aborted) return;
      const piece = this.#store(transfer.start, bytes);
      transfer.start = piece.end;
      if (transfer.start === transfer.end) this.#transfers.delete(transfer);
      for (const holder of this.#holdersOf(piece)) holder.changed();
      this.#cache.trim();
    };
    try {
      await this.#source.stream(range, receive, signal);
    } catch (error) {
      if (!this.#transfers.delete(transfer)) return;
      const holders = this.#holdersOf(transfer);
      for (const holder of holders) holder.failure = { error };
      for (const holder of holders) holder.changed();
    }
  }

  #store(start: number, data: Bytes): CachedBlock {
    const piece: CachedBlock = {
      start,
      end: start + data.length,
      bytes: data.length,
      data,
      isNeeded: () => this.#holdersOf(piece).length > 0,
      drop: () => {
        this.#pieces.splice(this.#firstPast(start), 1);
        this.#cache.remove(piece);
      },
    };
    this.#pieces.splice(this.#firstPast(start), 0, piece);
    this.#cache.use(piece);
    return piece;
  }

  #release(holder: ActiveHold): void {
    this.#holders.delete(holder);
    for (const transfer of this.#transfers) {
      if (this.#holdersOf(transfer).length > 0) continue;
      this.#transfers.delete(transfer);
      transfer.stop.abort();
    }
    this.#cache.trim();
  }

  #holdersOf(range: ByteRange): ActiveHold[] {
    return [...this.#holders].filter((holder) => overlap(holder, range));
  }

  #unrequested(range: ByteRange): ByteRange[] {
    const coming = [...this.#transfers].filter((transfer) => overlap(transfer, range));
    const known = [...this.#piecesIn(range), ...coming].sort((a, b) => a.start - b.start);
    return gapsIn(range, known);
  }

  #piecesIn({ start, end }: ByteRange): CachedBlock[] {
    const beyond = partitionPoint(this.#pieces, (piece) => piece.start < end);
    return this.#pieces.slice(this.#firstPast(start), beyond);
  }

  #firstPast(offset: number): number {
    return partitionPoint(this.#pieces, (piece) => piece.end <= offset);
  }
}

/** What is left of a range beside `parts`, which are in order and each reach into it. */
function gapsIn(range: ByteRange, parts: ByteRange[]): ByteRange[] {
  const gaps = [];
  let at = range.start;
  for (const { start, end } of [...parts, { start: range.end, end: range.end }]) {
    if (start > at) gaps.push({ start: at, end: start });
    at = end;
  }
  return gaps;
}
