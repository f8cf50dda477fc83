import type { Size } from '../../size.js';
import { i420Frame, pixelsToI420 } from './i420.js';

/** Turns RGB frames into I420 where there is no graphics hardware. */
export class CpuConverter {
  readonly #size: Size;
  readonly #pixels: Int32Array;
  readonly #planes: Uint8Array;
  #last: Promise<unknown> = Promise.resolve();

  constructor(size: Size) {
    this.#size = size;
    this.#pixels = new Int32Array(size.width * size.height);
    this.#planes = new Uint8Array(size.width * size.height * 1.5);
  }

  /** The caller closes both frames. */
  convert(frame: VideoFrame): Promise<VideoFrame> {
    // The buffers serve one frame at a time.
    const converted = this.#last.then(async () => {
      const { x, y } = frame.visibleRect!;
      await frame.copyTo(this.#pixels, { rect: { x, y, ...this.#size } });
      const order = frame.format!.startsWith('RGB') ? 'RGB' : 'BGR';
      pixelsToI420(this.#pixels, order, this.#size, this.#planes);
      return i420Frame(this.#planes, this.#size);
    });
    this.#last = converted.catch(() => {});
    return converted;
  }
}
