export interface CacheEntry {
  readonly bytes: number;
  /** Whether someone is waiting for it or using it. */
  isNeeded(): boolean;
  /** Takes it out of its owner's hands and out of the cache. */
  drop(): void;
}

/** Keeps entries of many owners under one limit, dropping the least recently used. */
export class LruCache<Entry extends CacheEntry = CacheEntry> {
  /** The least recently used comes first. */
  protected readonly entries = new Set<Entry>();
  readonly #limit: () => number;
  #bytes = 0;

  /** `limit` gives the bytes that may be kept. Call `trim` when it has fallen. */
  constructor(limit: () => number) {
    this.#limit = limit;
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** Adds an entry, or marks it as just used. */
  use(entry: Entry): void {
    if (!this.entries.delete(entry)) this.#bytes += entry.bytes;
    this.entries.add(entry);
  }

  remove(entry: Entry): void {
    if (this.entries.delete(entry)) this.#bytes -= entry.bytes;
  }

  trim(): void {
    for (const entry of this.entries) {
      if (this.#bytes <= this.#limit()) return;
      if (!entry.isNeeded()) entry.drop();
    }
  }
}
