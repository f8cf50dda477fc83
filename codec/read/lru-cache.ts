export interface CacheEntry {
  readonly bytes: number;
  /** Whether someone is waiting for the entry or using it. Such an entry is never dropped. */
  isNeeded(): boolean;
  /** Removes the entry from its owner and from the cache. */
  drop(): void;
}

/** Keeps entries of many owners under one limit, dropping the least recently used. */
export class LruCache<Entry extends CacheEntry = CacheEntry> {
  /** The least recently used comes first. */
  protected readonly entries = new Set<Entry>();
  readonly #limit: () => number;
  #bytes = 0;

  /** `limit` gives the bytes that may be kept. Call `trim` after lowering it. */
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
