import type { Bytes } from '../bytes/byte-source.js';
import type { Block, SampleReader } from './sample-reader.js';

export interface WindowEvents {
  /** It is worth asking again. */
  loaded(): void;
  failed(error: unknown): void;
}

/** A quick scrub over a slow connection must not leave a request behind at every step. */
const MOST_READS = 3;

/** The block of samples that a lane is working in, and the read of the one that it needs next. */
export class SampleWindow {
  readonly #reader: SampleReader;
  readonly #events: WindowEvents;
  readonly #reading = new Set<number>();
  #block?: Block;
  #awaited?: { block: number; since: number };

  constructor(reader: SampleReader, events: WindowEvents) {
    this.#reader = reader;
    this.#events = events;
  }

  /** How long the last sample that was asked for has been awaited, in milliseconds, if it is. */
  get waited(): number | undefined {
    return this.#awaited && performance.now() - this.#awaited.since;
  }

  /** A sample's bytes if they are at hand. If not, an event follows. */
  bytesOf(sample: number, readAhead: boolean): Bytes | undefined {
    const bytes = this.#block?.bytesOf(sample);
    const block = bytes ? undefined : this.#reader.blockNumberOf(sample);
    if (block !== this.#awaited?.block) {
      this.#awaited = block === undefined ? undefined : { block, since: performance.now() };
    }
    if (block !== undefined && !this.#reading.has(block) && this.#reading.size < MOST_READS) {
      void this.#read(sample, block, readAhead);
    }
    return bytes;
  }

  clear(): void {
    this.#block = undefined;
  }

  async #read(sample: number, number: number, readAhead: boolean): Promise<void> {
    this.#reading.add(number);
    const [result] = await Promise.allSettled([this.#reader.blockAt(sample)]);
    this.#reading.delete(number);
    if (this.#awaited?.block === number) {
      this.#awaited = undefined;
      if (result.status === 'rejected') return this.#events.failed(result.reason);
      this.#block = result.value;
      if (readAhead) this.#reader.prefetch(result.value.end);
    }
    this.#events.loaded();
  }
}
