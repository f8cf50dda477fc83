import type { Bytes } from '../bytes/byte-source.js';
import type { Hold } from '../bytes/cached-file.js';
import type { SampleReader } from './sample-reader.js';

export interface WindowEvents {
  /** The awaited sample has arrived, so `bytesOf` can be called again. */
  loaded(): void;
  failed(error: unknown): void;
}

/** Holds the byte range that a decode session is reading. Moving it cancels the requests for the previous range. */
export class SampleWindow {
  readonly #reader: SampleReader;
  readonly #events: WindowEvents;
  #hold?: Hold;
  #isIdle = false;
  #awaited?: { sample: number; since: number; hasOwnBytes?: boolean };

  constructor(reader: SampleReader, events: WindowEvents) {
    this.#reader = reader;
    this.#events = events;
  }

  /** For how many milliseconds the window has been waiting for a sample. Undefined if it is not waiting. */
  get waited(): number | undefined {
    return this.#awaited && performance.now() - this.#awaited.since;
  }

  /** A sample's bytes, if they are cached. If not, they are requested, and `loaded` or `failed` is called later. */
  bytesOf(sample: number, readAhead: boolean): Bytes | undefined {
    const reader = this.#reader;
    this.#isIdle = false;
    const bytes = reader.file.peek(reader.rangeOf(sample));
    if (bytes) this.#awaited = undefined;
    else if (this.#awaited?.sample !== sample) this.#awaited = { sample, since: performance.now() };
    if (bytes && !readAhead) return bytes;

    const range = reader.rangeFrom(sample, readAhead);
    const last = this.#hold;
    const isHeld = last && last.start <= range.start && last.end >= range.end;
    if (!isHeld || (last.failure && !bytes)) {
      this.#hold = reader.file.hold(range, () => this.#check());
      last?.release();
    }
    return bytes;
  }

  /** Treats a cached sample as awaited until the other `reads` that it depends on are done. */
  waitFor(sample: number, reads: Promise<void>): void {
    const awaited = (this.#awaited = { sample, since: performance.now(), hasOwnBytes: true });
    const end = (event: () => void): void => {
      if (this.#awaited !== awaited) return;
      this.#awaited = undefined;
      event();
    };
    reads.then(
      () => end(() => this.#events.loaded()),
      (error: unknown) => end(() => this.#events.failed(error)),
    );
  }

  /** Lets the current requests finish, and then releases the bytes so that the cache may drop them. */
  releaseWhenLoaded(): void {
    this.#isIdle = true;
    if (this.#hold && this.#reader.file.has(this.#hold)) this.clear();
  }

  stopWaiting(): void {
    this.#awaited = undefined;
  }

  clear(): void {
    this.#hold?.release();
    this.#hold = this.#awaited = undefined;
  }

  #check(): void {
    if (this.#isIdle) this.releaseWhenLoaded();
    if (!this.#awaited || this.#awaited.hasOwnBytes) return;
    const failure = this.#hold?.failure;
    if (this.#reader.file.has(this.#reader.rangeOf(this.#awaited.sample))) {
      this.#awaited = undefined;
      this.#events.loaded();
    } else if (failure) {
      this.clear();
      this.#events.failed(failure.error);
    }
  }
}
