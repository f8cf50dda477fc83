import { writeAll } from './take-folder.js';

/** Each write is also a message to the browser's main process, which costs more than a packet's bytes do. */
const BUFFER_BYTES = 2 * 1024 * 1024;

/** A stored file that is only appended to. */
export class AppendedFile {
  /** With the bytes that are still in the buffer. */
  size = 0;
  readonly #handle: FileSystemSyncAccessHandle;
  readonly #isDurable: boolean;
  readonly #buffer: Uint8Array;
  #buffered = 0;

  /** A file that `isDurable` has its bytes at once, and is flushed to the disk. Any other is written in large parts. */
  constructor(handle: FileSystemSyncAccessHandle, isDurable: boolean) {
    this.#handle = handle;
    this.#isDurable = isDurable;
    this.#buffer = new Uint8Array(isDurable ? 0 : BUFFER_BYTES);
  }

  append(bytes: Uint8Array): void {
    if (this.#buffered + bytes.length > this.#buffer.length) this.writeBuffer();
    if (bytes.length > this.#buffer.length) {
      writeAll(this.#handle, bytes, this.size);
    } else {
      this.#buffer.set(bytes, this.#buffered);
      this.#buffered += bytes.length;
    }
    this.size += bytes.length;
  }

  writeBuffer(): void {
    if (this.#buffered > 0)
      writeAll(this.#handle, this.#buffer.subarray(0, this.#buffered), this.size - this.#buffered);
    this.#buffered = 0;
  }

  flush(): void {
    try {
      if (this.#isDurable) this.#handle.flush();
    } catch {
      // A disk that cannot flush fails the next write, which ends the take.
    }
  }

  close(): void {
    this.flush();
    this.#handle.close();
  }
}
