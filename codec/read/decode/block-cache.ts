import type { Bytes, ByteSource } from '../bytes/byte-source.js';

interface Entry {
  source: ByteSource;
  start: number;
  end: number;
  bytes: Promise<Bytes>;
}

/** The compressed bytes that were read last, from all open videos. */
export class BlockCache {
  /** In bytes. */
  limit = 0;
  /** The least recently used comes first. */
  #entries: Entry[] = [];

  /** The bytes are shared: the caller must not change or transfer them. */
  read(source: ByteSource, start: number, end: number): Promise<Bytes> {
    const entry =
      this.#entries.find((e) => e.source === source && e.start === start && e.end === end) ??
      this.#load(source, start, end);
    this.#entries = [...this.#entries.filter((other) => other !== entry), entry];

    let total = 0;
    const newestOver = this.#entries.findLastIndex((e) => (total += e.end - e.start) > this.limit);
    this.#entries.splice(0, newestOver + 1);
    return entry.bytes;
  }

  forget(source: ByteSource): void {
    this.#entries = this.#entries.filter((entry) => entry.source !== source);
  }

  #load(source: ByteSource, start: number, end: number): Entry {
    const entry = { source, start, end, bytes: source.read(start, end) };
    entry.bytes.catch(() => (this.#entries = this.#entries.filter((other) => other !== entry)));
    return entry;
  }
}
