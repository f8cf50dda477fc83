import type { ByteRange } from '../bytes/byte-source.js';
import type { CachedFile, Hold } from '../bytes/cached-file.js';

/** A request takes as long as several megabytes do on a fast connection, so each asks for this many bytes. */
const STRIDE_BYTES = 8 * 1024 * 1024;
const IDLE_MS = 2000;

/** Holds the bytes around a reader that goes straight through a file: ahead of it, and behind it for the audio. */
export class ReadWindow {
  readonly #file: CachedFile;
  #hold?: Hold;
  #idle?: ReturnType<typeof setTimeout>;

  constructor(file: CachedFile) {
    this.#file = file;
  }

  /** The range is all that the reader has yet to read. */
  moveTo({ start, end }: ByteRange): void {
    const before = this.#hold;
    const goesOn = before !== undefined && start >= before.start && start <= before.end;
    const [from, to] = goesOn
      ? [Math.max(before.start, start - STRIDE_BYTES), before.end]
      : [start, start];
    const reach = to - start < STRIDE_BYTES ? to + STRIDE_BYTES : to;
    this.#hold = this.#file.hold({ start: from, end: Math.max(start, Math.min(end, reach)) });
    before?.release();
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => {
      this.#hold?.release();
      this.#hold = undefined;
    }, IDLE_MS);
  }
}
