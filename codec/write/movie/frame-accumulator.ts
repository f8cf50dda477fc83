import pLimit from 'p-limit';
import { fitInside, type Size } from '../../../core/size.js';
import { deviceFor } from '../gpu.js';
import { Composer } from '../picture/composer.js';
import type { Processor } from '../plan.js';
import type { Writer } from '../writer.js';
import type { Accumulator, FrameFormat, Sample } from './accumulator.js';
import { Backlog } from './backlog.js';
import { CpuAccumulator } from './cpu-accumulator.js';
import { GpuAccumulator } from './gpu-accumulator.js';
import { writePng, type PngSequence } from './png-sequence.js';

export interface AccumulatorPlan extends FrameFormat {
  /** The number in the whole movie of the first frame that is written. */
  firstFrame: number;
  pngSequences: PngSequence[];
  /** Whether the page wants each frame's pixels (`raw`), and a small image now and then (`preview`). */
  raw: boolean;
  preview: boolean;
  /** Whether a frame with a single 8-bit sample may be written as it is, without averaging. */
  passLoneSamples: boolean;
  processor?: Processor;
}

/** What the page gets back when a frame has been written. */
export interface WrittenFrame {
  pixels?: Uint8Array<ArrayBuffer>;
  preview?: ImageBitmap;
}

const FRAMES_UNDER_WAY = 3;
const PREVIEW = { width: 640, height: 360, ms: 100 };

/** Runs in the worker: averages a movie's samples into frames, and passes those to the outputs. */
export class FrameAccumulator {
  readonly #plan: AccumulatorPlan;
  readonly #writer?: Writer;
  readonly #composer: Composer;
  readonly #backlog = new Backlog();
  #device?: GPUDevice;
  #accumulator?: Accumulator;
  /** The page sends calls without waiting for earlier ones, and they must run in order. */
  readonly #inOrder = pLimit(1);
  #previewedAt = -Infinity;

  constructor(plan: AccumulatorPlan, writer: Writer | undefined, device: GPUDevice | undefined) {
    this.#plan = plan;
    this.#writer = writer;
    this.#device = device;
    this.#composer = new Composer(plan, !device);
  }

  /** Closes the sample, and resolves as soon as it is closed. */
  addSample(source: Sample | ImageBitmap): Promise<void> {
    return new Promise((released, failed) => {
      this.#inOrder(() => {
        if (source instanceof Float32Array) return this.#sums().add(source, released);
        const frame =
          this.#plan.alpha || source instanceof ImageBitmap
            ? this.#composer.withAlpha(source)
            : this.#composer.compose(source);
        source.close();
        return this.#sums().add(frame, () => released(frame.close()));
      }).catch(failed);
    });
  }

  /** Discards the current frame's samples. */
  clear(): Promise<void> {
    return this.#inOrder(() => this.#accumulator?.clear());
  }

  /** Writes the mean of the samples. Returns undefined, and writes nothing, if they were lost with a GPU device. */
  writeAverage(index: number): Promise<WrittenFrame | undefined> {
    return this.#inOrder(async () => {
      try {
        return await this.#sums().average();
      } catch (error) {
        if (!this.#device) throw error;
        this.#device.destroy();
        this.#device = await deviceFor(this.#plan.processor);
        return (this.#accumulator = undefined);
      }
    }).then((pixels) => pixels && this.writePixels(index, pixels));
  }

  /** Writes a frame that has already been averaged. */
  writePixels(index: number, pixels: Uint8Array<ArrayBuffer>): Promise<WrittenFrame> {
    return this.#inOrder(async () => {
      const preview = await this.#output(index, () => this.#frameOf(pixels));
      return { pixels: this.#plan.raw ? pixels : undefined, preview };
    });
  }

  /** Writes a frame that is a single opaque sample and so needs no averaging. Closes the sample. */
  writeSample(index: number, sample: VideoFrame): Promise<WrittenFrame> {
    return this.#inOrder(async () => {
      const frame = this.#composer.compose(sample);
      sample.close();
      try {
        const pixels = this.#plan.raw ? await opaquePixelsOf(frame, this.#plan) : undefined;
        const source = (): VideoFrame => (pixels ? this.#frameOf(pixels) : frame.clone());
        return { pixels, preview: await this.#output(index, source) };
      } finally {
        frame.close();
      }
    });
  }

  finish(): Promise<void> {
    return this.#inOrder(() => this.#backlog.drainTo(0));
  }

  /** Passes a frame to the encoder and the PNG sequences, and returns a preview image if one is due. */
  async #output(index: number, makeFrame: () => VideoFrame): Promise<ImageBitmap | undefined> {
    const { pngSequences, firstFrame, preview: wanted } = this.#plan;
    const previewing = wanted && performance.now() > this.#previewedAt + PREVIEW.ms;
    if (!this.#writer && pngSequences.length === 0 && !previewing) return undefined;

    await this.#backlog.drainTo(FRAMES_UNDER_WAY - 1);
    const frame = makeFrame();
    const writing: Promise<unknown>[] = pngSequences.map((each) =>
      writePng(each, firstFrame + index, frame, this.#plan),
    );
    const preview = previewing ? await this.#preview(frame) : undefined;
    if (this.#writer) writing.push(this.#writer.pictures.add(index, frame.clone()));
    frame.close();
    this.#backlog.add(Promise.all(writing));
    await this.#writer?.pictures.read;
    return preview;
  }

  #sums(): Accumulator {
    return (this.#accumulator ??= this.#device
      ? new GpuAccumulator(this.#device, this.#plan)
      : new CpuAccumulator(this.#plan));
  }

  #frameOf(pixels: Uint8Array): VideoFrame {
    const { width: codedWidth, height: codedHeight, alpha } = this.#plan;
    const bytes =
      pixels.length === codedWidth * codedHeight * 4
        ? pixels
        : Uint8Array.from(new Uint16Array(pixels.buffer), (value) => value / 257 + 0.5);
    return new VideoFrame(bytes, {
      format: alpha ? 'RGBA' : 'RGBX',
      codedWidth,
      codedHeight,
      timestamp: 0,
    });
  }

  #preview(frame: VideoFrame): Promise<ImageBitmap> {
    const { width: resizeWidth, height: resizeHeight } = fitInside(this.#plan, PREVIEW);
    this.#previewedAt = performance.now();
    return createImageBitmap(frame, { resizeWidth, resizeHeight });
  }
}

async function opaquePixelsOf(
  frame: VideoFrame,
  { width, height }: Size,
): Promise<Uint8Array<ArrayBuffer>> {
  const { x, y } = frame.visibleRect!;
  const pixels = new Int32Array(width * height);
  await frame.copyTo(pixels, { rect: { x, y, width, height } });
  const shift = frame.format === 'RGBX' ? 0 : 16;
  for (let i = 0; i < pixels.length; i++) {
    const pixel = pixels[i];
    pixels[i] =
      ((pixel >> shift) & 0xff) | (pixel & 0xff00) | ((pixel << shift) & 0xff0000) | 0xff000000;
  }
  return new Uint8Array(pixels.buffer);
}
