import pLimit from 'p-limit';
import code from 'wat:./i420.wat';
import type { Size } from '../../../core/size.js';
import { i420Frame, strideFor, WEIGHTS } from './i420.js';

type Kernel = (stride: number, height: number, ...weights: number[]) => void;

const PAGE_BYTES = 65_536;

/** Turns RGB frames into I420 where there is no graphics hardware. */
export class CpuConverter {
  readonly #size: Size;
  readonly #stride: number;
  /** Holds the RGB pixels, followed by the I420 planes. */
  readonly #memory: WebAssembly.Memory;
  readonly #kernel: Kernel;
  readonly #oneAtATime = pLimit(1);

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

  /** The caller closes the input and the result. It may close the input as soon as `onRead` is called. */
  convert(frame: VideoFrame, onRead?: () => void): Promise<VideoFrame> {
    // The memory serves one frame at a time.
    return this.#oneAtATime(async () => {
      const [size, stride, { buffer }] = [this.#size, this.#stride, this.#memory];
      const { x, y } = frame.visibleRect!;
      await frame.copyTo(buffer, {
        rect: { x, y, ...size },
        layout: [{ offset: 0, stride: stride * 4 }],
      });
      const weights = weightsFor(frame.format!);
      onRead?.();
      this.#kernel(stride, size.height, ...weights);
      return i420Frame(new Uint8Array(buffer, stride * size.height * 4), size, stride);
    });
  }
}

/** The weights, packed as i420.wat expects them. */
function weightsFor(format: VideoPixelFormat): number[] {
  return Object.values(WEIGHTS).flatMap((weights) => {
    const inOrder = format.startsWith('RGB') ? weights : weights.toReversed();
    const [first, green, last] = inOrder.map((weight) => Math.round(weight * 32_768) & 0xffff);
    return [first | (last << 16), green];
  });
}

/** The same as i420.wat, bit for bit. */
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

  for (let at = 0; at < area; at++) planes[at] = 16 + weigh(pixels[at], y0, y1, y2);
  for (let row = 0, chroma = area; row < area; row += 2 * stride) {
    for (let at = row; at < row + stride; at += 2, chroma++) {
      const left = meanOf(pixels[at], pixels[at + stride]);
      const pixel = meanOf(left, meanOf(pixels[at + 1], pixels[at + stride + 1]));
      planes[chroma] = 128 + weigh(pixel, u0, u1, u2);
      planes[chroma + (area >> 2)] = 128 + weigh(pixel, v0, v1, v2);
    }
  }
}

const weigh = (pixel: number, first: number, green: number, last: number): number =>
  ((pixel & 255) * first + ((pixel >> 8) & 255) * green + ((pixel >> 16) & 255) * last + 0x4000) >>
  15;

/** The mean of two pixels, byte by byte, rounded up. */
const meanOf = (a: number, b: number): number => ((a | b) - (((a ^ b) >> 1) & 0x7f7f7f7f)) | 0;
