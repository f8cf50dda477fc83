import { blobSource, fileChanged } from './byte-source.js';
import type { ByteRange, Bytes, ByteSource } from './byte-source.js';
import type { HttpFile } from './http-file.js';
import type { Reply } from './request.js';

/** Chunks are moved into Blobs in batches of this size, so that the browser can keep them on disk. */
const BATCH_BYTES = 4 * 1024 * 1024;

/**
 * For a server whose Range requests cannot be used: downloads the file once, and answers each read as soon as its bytes
 * have arrived. A read after an outage starts the download again.
 */
export class DownloadSource implements ByteSource {
  size = 0;
  readonly #file: HttpFile;
  readonly #batches: Blob[] = [];
  #chunks: Bytes[] = [];
  #stored = 0;
  #received = 0;
  #arrival = Promise.withResolvers<void>();
  /** Resolves once the file is whole. Undefined after a failure. */
  #download?: Promise<void>;

  /** `reply` carries the whole file. If `size` is unknown, this waits for the download to finish. */
  static async open(file: HttpFile, reply: Reply, size?: number): Promise<DownloadSource> {
    const source = new DownloadSource(file, reply);
    source.size = size ?? (await source.#finish().then(() => source.#received));
    return source;
  }

  private constructor(file: HttpFile, reply: Reply) {
    this.#file = file;
    // A failure is reported by `stream`. It must not be an unhandled rejection when nobody is reading.
    this.#finish(reply).catch(() => {});
  }

  async stream(
    range: ByteRange,
    receive: (chunk: Bytes) => void,
    signal: AbortSignal,
  ): Promise<void> {
    for (let { start } = range; start < range.end && !signal.aborted;) {
      while (this.#received <= start) {
        const isWhole = await Promise.race([
          this.#arrival.promise,
          this.#finish().then(() => true),
        ]);
        if (isWhole && this.#received <= start) throw fileChanged();
      }
      const end = Math.min(range.end, this.#received);
      const soFar = new Blob([...this.#batches, ...this.#chunks]);
      await blobSource(soFar).stream({ start, end }, receive, signal);
      start = end;
    }
  }

  #finish(first?: Reply): Promise<void> {
    return (this.#download ??= this.#receiveAll(first).catch((error: unknown) => {
      this.#download = undefined;
      throw error;
    }));
  }

  /** An attempt that has brought new bytes does not count as a failure. */
  async #receiveAll(first?: Reply): Promise<void> {
    const attempt = async (): Promise<boolean> => {
      const [reply, before] = [first ?? (await this.#file.request()), this.#received];
      first = undefined;
      return this.#receive(reply).then(
        () => true,
        (error: Error) => (this.#received > before ? false : Promise.reject(error)),
      );
    };
    while (!(await this.#file.retry(attempt)));
  }

  async #receive(reply: Reply): Promise<void> {
    // A retry starts at byte 0, so bytes that have already been received are skipped.
    for (let position = 0, chunk; (chunk = await reply.next()); position += chunk.length) {
      const fresh = chunk.subarray(this.#received - position);
      if (fresh.length === 0) continue;
      this.#chunks.push(fresh);
      this.#received += fresh.length;
      if (this.#received - this.#stored >= BATCH_BYTES) this.#store();
      this.#arrival.resolve();
      this.#arrival = Promise.withResolvers();
    }
  }

  #store(): void {
    if (this.#chunks.length > 0) this.#batches.push(new Blob(this.#chunks));
    this.#chunks = [];
    this.#stored = this.#received;
  }
}
