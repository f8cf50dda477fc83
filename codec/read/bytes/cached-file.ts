import { unlessAborted } from '../../../core/abort.js';
import { joinBytes } from '../../../core/bytes.js';
import { partitionPoint } from '../../../core/numbers.js';
import type { CacheEntry, LruCache } from '../lru-cache.js';
import type { ByteRange, Bytes, ByteSource } from './byte-source.js';

/** A reader's claim on a range. The bytes are fetched, and stay cached until the hold is released. */
export interface Hold extends ByteRange {
  /** Set once a request for part of the range has failed. A new hold tries again. */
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

/** A request in flight. Its `start` advances as the bytes arrive. */
interface Transfer {
  start: number;
  readonly end: number;
  readonly stop: AbortController;
}

const READ_AHEAD_BYTES = 2 * 1024 * 1024;
const READS_AHEAD = 3;

const overlap = (a: ByteRange, b: ByteRange): boolean => a.start < b.end && b.start < a.end;

/**
 * A block cache for one file, shared by all its readers. No byte is requested while it is cached or in flight, bytes
 * can be used as soon as they arrive, and a request is cancelled when its last hold is released.
 */
export class CachedFile {
  readonly size: number;
  readonly #source: ByteSource;
  readonly #cache: LruCache;
  /** Sorted by offset. */
  readonly #blocks: CachedBlock[] = [];
  readonly #transfers = new Set<Transfer>();
  readonly #holds = new Set<ActiveHold>();
  readonly #closed = new AbortController();
  #lastStride?: number;

  constructor(source: ByteSource, cache: LruCache) {
    this.size = source.size;
    this.#source = source;
    this.#cache = cache;
  }

  has(range: ByteRange): boolean {
    return gapsIn(range, this.#blocksIn(range)).length === 0;
  }

  /** Whether all of a range is cached or in flight. */
  expects(range: ByteRange): boolean {
    return this.#unrequested(range).length === 0;
  }

  /** A range's bytes, if they are all cached. They are shared: the caller must not change or transfer them. */
  peek(range: ByteRange): Bytes | undefined {
    const blocks = this.#blocksIn(range);
    if (gapsIn(range, blocks).length > 0) return undefined;
    const parts = blocks.map((block) => {
      this.#cache.use(block);
      return block.data.subarray(Math.max(0, range.start - block.start), range.end - block.start);
    });
    return parts.length === 1 ? parts[0] : joinBytes(parts);
  }

  /** `changed` is called whenever part of the range arrives or fails. */
  hold({ start, end }: ByteRange, changed: () => void = () => {}): Hold {
    const hold: ActiveHold = { start, end, changed, release: () => this.#release(hold) };
    if (this.#closed.signal.aborted) return hold;
    this.#holds.add(hold);
    for (const gap of this.#unrequested(hold)) void this.#fetch(gap);
    return hold;
  }

  /** Fetches a range, and resolves once it is cached. */
  load(range: ByteRange, signal?: AbortSignal): Promise<void> {
    return this.#whenHere(range, signal, () => {});
  }

  /** The bytes are shared, as those of `peek` are. */
  async read(range: ByteRange, signal?: AbortSignal): Promise<Bytes> {
    return this.peek(range) ?? this.#whenHere(range, signal, () => this.peek(range)!);
  }

  /** Fetches a range that is about to be read. A failure is ignored, since the read will try again and report it. */
  prefetch({ start, end }: ByteRange): void {
    const range = { start, end: Math.min(end, this.size) };
    if (start < range.end) this.load(range).catch(() => {});
  }

  /** For a reader that goes through the whole file: prefetches what follows `offset`, in a few large requests. */
  readAhead(offset: number): void {
    const stride = Math.floor(offset / READ_AHEAD_BYTES);
    if (stride === this.#lastStride) return;
    this.#lastStride = stride;
    for (let n = stride; n < stride + READS_AHEAD; n++)
      this.prefetch({ start: n * READ_AHEAD_BYTES, end: (n + 1) * READ_AHEAD_BYTES });
  }

  close(): void {
    this.#closed.abort();
    for (const hold of this.#holds) hold.release();
    for (const block of this.#blocks.splice(0)) this.#cache.remove(block);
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
      const block = this.#store(transfer.start, bytes);
      transfer.start = block.end;
      if (transfer.start === transfer.end) this.#transfers.delete(transfer);
      for (const hold of this.#holdsOn(block)) hold.changed();
      this.#cache.trim();
    };
    try {
      await this.#source.stream(range, receive, signal);
    } catch (error) {
      if (!this.#transfers.delete(transfer)) return;
      const holds = this.#holdsOn(transfer);
      for (const hold of holds) hold.failure = { error };
      for (const hold of holds) hold.changed();
    }
  }

  #store(start: number, data: Bytes): CachedBlock {
    const block: CachedBlock = {
      start,
      end: start + data.length,
      bytes: data.length,
      data,
      isNeeded: () => this.#holdsOn(block).length > 0,
      drop: () => {
        this.#blocks.splice(this.#firstPast(start), 1);
        this.#cache.remove(block);
      },
    };
    this.#blocks.splice(this.#firstPast(start), 0, block);
    this.#cache.use(block);
    return block;
  }

  #release(hold: ActiveHold): void {
    this.#holds.delete(hold);
    for (const transfer of this.#transfers) {
      if (this.#holdsOn(transfer).length > 0) continue;
      this.#transfers.delete(transfer);
      transfer.stop.abort();
    }
    this.#cache.trim();
  }

  #holdsOn(range: ByteRange): ActiveHold[] {
    return [...this.#holds].filter((hold) => overlap(hold, range));
  }

  #unrequested(range: ByteRange): ByteRange[] {
    const inFlight = [...this.#transfers].filter((transfer) => overlap(transfer, range));
    const known = [...this.#blocksIn(range), ...inFlight].sort((a, b) => a.start - b.start);
    return gapsIn(range, known);
  }

  #blocksIn({ start, end }: ByteRange): CachedBlock[] {
    const beyond = partitionPoint(this.#blocks, (block) => block.start < end);
    return this.#blocks.slice(this.#firstPast(start), beyond);
  }

  #firstPast(offset: number): number {
    return partitionPoint(this.#blocks, (block) => block.end <= offset);
  }
}

/** The parts of `range` that `parts` do not cover. `parts` must be sorted, and each must overlap the range. */
function gapsIn(range: ByteRange, parts: ByteRange[]): ByteRange[] {
  const gaps = [];
  let at = range.start;
  for (const { start, end } of [...parts, { start: range.end, end: range.end }]) {
    if (start > at) gaps.push({ start: at, end: start });
    at = end;
  }
  return gaps;
}
