import code from 'wat:./i420.wat';
import type { Size } from '../../size.js';
import { i420Frame, strideFor, WEIGHTS } from './i420.js';

type Kernel = (stride: number, height: number, ...weights: number[]) => void;

const PAGE_BYTES = 65_536;

/** Turns RGB frames into I420 where there is no graphics hardware. */
export class CpuConverter {
  readonly #size: Size;
  readonly #stride: number;
  /** The pixels, and after them the planes. */
  readonly #memory: WebAssembly.Memory;
  readonly #kernel: Kernel;
  #last: Promise<unknown> = Promise.resolve();

  constructor(size: Size) {
    this.#size = size;
    this.#stride = strideFor(size);
    const initial = Math.ceil((this.#stride * size.height * 5.5) / PAGE_BYTES);
    const memory = (this.#memory = new WebAssembly.Memory({ initial }));
    try {
      const { exports } = new WebAssembly.Instance(new WebAssembly.Module(code), {
        env: { memory },
      });
      this.#kernel = exports.convert as Kernel;
    } catch {
      // A strict Content-Security-Policy forbids WebAssembly.
      this.#kernel = (...args) => convertInScript(memory.buffer, ...args);
    }
  }

  /** The caller closes both frames. */
  convert(frame: VideoFrame): Promise<VideoFrame> {
    // The memory serves one frame at a time.
    const converted = this.#last.then(async () => {
      const [size, stride, { buffer }] = [this.#size, this.#stride, this.#memory];
      const { x, y } = frame.visibleRect!;
      await frame.copyTo(buffer, {
        rect: { x, y, ...size },
        layout: [{ offset: 0, stride: stride * 4 }],
      });
      this.#kernel(stride, size.height, ...weightsFor(frame.format!));
      return i420Frame(new Uint8Array(buffer, stride * size.height * 4), size, stride);
    });
    this.#last = converted.catch(() => {});
    return converted;
  }
}

/** As i420.wat takes them. */
function weightsFor(format: VideoPixelFormat): number[] {
  return Object.values(WEIGHTS).flatMap((weights) => {
    const inOrder = format.startsWith('RGB') ? weights : weights.toReversed();
    const [first, green, last] = inOrder.map((weight) => Math.round(weight * 32_768) & 0xffff);
    return [first | (last << 16), green];
  });
}

/** What i420.wat does, to the bit. */
function convertInScript(
  buffer: ArrayBuffer,
  stride: number,
  height: number,
  ...weights: number[]
): void {
  const area = stride * height;
  const pixels = new Int32Array(buffer, 0, area);
  const planes = new Uint8Array(buffer, area * 4);
  const [y0, y2, y1, , u0, u2, u1, , v0, v2, v1] = new Int16Array(Int32Array.from(weights).buffer);

  for (let at = 0; at < area; at++) {
    const pixel = pixels[at];
    planes[at] =
      ((pixel & 255) * y0 + ((pixel >> 8) & 255) * y1 + ((pixel >> 16) & 255) * y2 + 0x84000) >> 15;
  }
  for (let row = 0, chroma = area; row < area; row += 2 * stride) {
    for (let at = row; at < row + stride; at += 2, chroma++) {
      const a = pixels[at];
      const b = pixels[at + 1];
      const c = pixels[at + stride];
      const d = pixels[at + stride + 1];
      const outer = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff);
      const green = ((a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00)) >> 8;
      planes[chroma] = ((outer & 0xffff) * u0 + green * u1 + (outer >> 16) * u2 + 0x1010000) >> 17;
      planes[chroma + (area >> 2)] =
        ((outer & 0xffff) * v0 + green * v1 + (outer >> 16) * v2 + 0x1010000) >> 17;
    }
  }
}
