import { unlessAborted } from '../../../core/abort.js';
import { badArgument } from '../../../core/errors.js';
import type { Size } from '../../../core/size.js';

export interface ThumbnailOptions {
  /** In pixels. The width follows from the video's aspect ratio. Default: `90`. */
  height?: number;
  /** Cancels the call. */
  signal?: AbortSignal;
}

type MakeThumbnail = (frame: number, size: Size, signal?: AbortSignal) => Promise<ImageBitmap>;

/** Enough to hide a request's round trip, and few enough to leave decoders and connections to players. */
const MAX_RUNNING = 4;
const MAX_SIDE = 16_384;

/** Queues the thumbnail requests for one video, and runs a few at a time in the order that they were made. */
export class ThumbnailRequests {
  readonly #video: Size;
  readonly #make: MakeThumbnail;
  readonly #queue: (() => void)[] = [];
  #running = 0;

  constructor(video: Size, make: MakeThumbnail) {
    this.#video = video;
    this.#make = make;
  }

  /** The caller closes the bitmap. */
  async of(frame: number, { height = 90, signal }: ThumbnailOptions = {}): Promise<ImageBitmap> {
    const width = Math.max(1, Math.round((height * this.#video.width) / this.#video.height));
    if (!Number.isInteger(height) || height < 1 || Math.max(width, height) > MAX_SIDE) {
      const message = `A thumbnail's height is a whole number of pixels, such as 90, not ${height}. Neither side may pass ${MAX_SIDE}.`;
      throw badArgument(message);
    }
    const making = this.#enqueue(() => this.#make(frame, { width, height }, signal));
    return unlessAborted(making, signal);
  }

  async #enqueue<T>(work: () => Promise<T>): Promise<T> {
    if (this.#running < MAX_RUNNING) this.#running++;
    else await new Promise<void>((resolve) => this.#queue.push(resolve));
    try {
      return await work();
    } finally {
      const next = this.#queue.shift();
      if (next) next();
      else this.#running--;
    }
  }
}
