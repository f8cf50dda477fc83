import pLimit from 'p-limit';
import { transfer } from 'comlink';
import { FramewellError } from '../../core/errors.js';
import type { Stereo } from './audio/stereo.js';
import type { WriteWorker } from './write-worker.js';
import type { Sample } from './movie/accumulator.js';
import { Backlog } from './movie/backlog.js';
import type { AccumulatorPlan, WrittenFrame } from './movie/frame-accumulator.js';
import { GpuAccumulator } from './movie/gpu-accumulator.js';

/** What a scene has drawn. */
export type DrawnSample = Sample | ImageBitmap | { texture: GPUTexture; device: GPUDevice };

export function closeSample(sample: DrawnSample | undefined): void {
  if (sample && 'close' in sample) sample.close();
}

/** The page's side of a worker's `FrameAccumulator`. It waits only when it must, so that all stages overlap. */
export class AccumulatorClient {
  readonly #worker: WriteWorker;
  readonly #plan: AccumulatorPlan;
  readonly #onGpu: boolean;
  readonly #receive: (written: WrittenFrame, index: number) => unknown;
  readonly #samples = new Backlog();
  readonly #frames = new Backlog();
  readonly #inOrder = pLimit(1);
  /** How many samples the current frame has so far. */
  #count = 0;
  /** A GPUTexture cannot be sent to a worker, so textures are summed here, on the scene's device. */
  #local?: GpuAccumulator;

  /** `receive` is called for each frame in order. The movie waits while its promise is pending. */
  static async open(
    worker: WriteWorker,
    plan: AccumulatorPlan,
    receive: (written: WrittenFrame, index: number) => unknown,
  ): Promise<AccumulatorClient> {
    const onGpu = await worker.reply(worker.remote.openAccumulator(plan));
    return new AccumulatorClient(worker, plan, onGpu, receive);
  }

  private constructor(
    worker: WriteWorker,
    plan: AccumulatorPlan,
    onGpu: boolean,
    receive: (written: WrittenFrame, index: number) => unknown,
  ) {
    this.#worker = worker;
    this.#plan = plan;
    this.#onGpu = onGpu;
    this.#receive = receive;
  }

  /** Adds a sample to the current frame, and closes the sample. */
  async addSample(sample: DrawnSample): Promise<void> {
    this.#count++;
    if ('texture' in sample) return this.#addTexture(sample.texture, sample.device);
    const moved = sample instanceof Float32Array ? sample.buffer : sample;
    this.#samples.add(this.#worker.reply(this.#worker.remote.addSample(transfer(sample, [moved]))));
    // A software canvas copies itself if it is drawn on while its last frame is open, so wait for that to close.
    await this.#samples.drainTo(this.#onGpu ? 2 : 0);
  }

  /** Discards the current frame's samples. */
  clear(): void {
    this.#count = 0;
    this.#local?.clear();
    void this.#worker.remote.clearSamples();
  }

  /** Writes the frame, with `last` as one more sample. Returns false if the samples were lost with a GPU device. */
  async writeFrame(index: number, last?: DrawnSample): Promise<boolean> {
    const { remote } = this.#worker;
    if (last instanceof VideoFrame && this.#count === 0 && this.#plan.passLoneSamples) {
      await this.#deliver(
        index,
        remote.writeSample(index, transfer(last, [last])),
        !this.#onGpu && !this.#plan.raw,
      );
      return true;
    }
    if (last) await this.addSample(last);
    this.#count = 0;
    if (!this.#local) return this.#deliver(index, remote.writeAverage(index), this.#onGpu);

    const { device } = this.#local;
    const pixels = await this.#local.average().catch(async (cause: Error) => {
      if (await isLost(device)) return undefined;
      const message = `The texture that draw returned cannot be read. It needs a float format and TEXTURE_BINDING. ${cause.message}`;
      throw new FramewellError('bad-argument', message, { cause });
    });
    return (
      !!pixels &&
      this.#deliver(index, remote.writePixels(index, transfer(pixels, [pixels.buffer])), false)
    );
  }

  addAudio(audio: Stereo): void {
    void this.#worker.remote.addAudio(audio);
  }

  /** Waits for every frame to be written. */
  async finish(): Promise<void> {
    this.#local?.close();
    await this.#frames.drainTo(0);
    await this.#worker.reply(this.#worker.remote.finishFrames());
  }

  #addTexture(texture: GPUTexture, device: GPUDevice): void {
    if (this.#local?.device !== device) this.#local = new GpuAccumulator(device, this.#plan);
    void this.#local.add(texture);
  }

  async #deliver(
    index: number,
    call: Promise<WrittenFrame | undefined>,
    wait: boolean,
  ): Promise<boolean> {
    const writing = this.#worker.reply(call);
    writing.catch(() => {});
    this.#frames.add(
      this.#inOrder(async () => {
        const written = await writing;
        if (written) await this.#receive(written, index);
      }),
    );
    await this.#frames.drainTo(2);
    return !wait || (await writing) !== undefined;
  }
}

/** Whether the device is lost before it has finished the work submitted so far. */
export async function isLost(device: GPUDevice): Promise<boolean> {
  const done = device.queue.onSubmittedWorkDone().catch(() => {});
  // `device.lost` may resolve one task later than the work that the loss ended.
  const settled = done.then(() => scheduler.yield());
  return Promise.race([device.lost.then(() => true), settled.then(() => false)]);
}
