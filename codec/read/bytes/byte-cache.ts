/** Some compressed bytes in memory. */
export interface CacheEntry {
  readonly size: number;
  /** Takes it out of its file and out of the cache, unless a reader holds it. */
  evict(): void;
}

/** Keeps the compressed bytes of all open videos under one limit, dropping the least recently used. */
export class ByteCache {
  /** In bytes. */
  limit = 0;
  #size = 0;
  /** The least recently used comes first. */
  readonly #entries = new Set<CacheEntry>();

  get size(): number {
    return this.#size;
  }

  /** Adds an entry, or marks it as just used. */
  use(entry: CacheEntry): void {
    if (!this.#entries.delete(entry)) this.#size += entry.size;
    this.#entries.add(entry);
  }

  remove(entry: CacheEntry): void {
    if (this.#entries.delete(entry)) this.#size -= entry.size;
  }

  trim(): void {
    for (const entry of this.#entries) {
      if (this.#size <= this.limit) return;
      entry.evict();
    }
  }
}
