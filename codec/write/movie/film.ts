import { transfer } from 'comlink';
import { FramewellError } from '../../errors.js';
import type { Outcome } from '../../outcome.js';
import type { Stereo } from '../sound/stereo.js';
import type { WriterLink } from '../writer-link.js';
import type { Sample } from './accumulator.js';
import { Backlog } from './backlog.js';
import type { DarkroomPlan, Print } from './darkroom.js';
import { GpuAccumulator } from './gpu-accumulator.js';

/** What a scene has drawn. */
export type Exposure = Sample | ImageBitmap | { texture: GPUTexture; device: GPUDevice };

/** The page's end of a `Darkroom`. It waits only as far as it must, so that all stages overlap. */
export class Film {
  readonly #link: WriterLink;
  readonly #plan: DarkroomPlan;
  readonly #onGpu: boolean;
  readonly #receive: (print: Print, index: number) => unknown;
  readonly #samples = new Backlog();
  readonly #frames = new Backlog();
  #received: Promise<unknown> = Promise.resolve();
  /** Samples of this frame. */
  #count = 0;
  /** A texture cannot leave the page, so it is added up here, on the scene's device. */
  #local?: GpuAccumulator;

  /** `receive` is called for each frame in turn, and holds the film up while it is busy. */
  static async open(
    link: WriterLink,
    plan: DarkroomPlan,
    receive: (print: Print, index: number) => unknown,
  ): Promise<Film> {
    return new Film(link, plan, await link.answer(link.remote.openDarkroom(plan)), receive);
  }

  private constructor(
    link: WriterLink,
    plan: DarkroomPlan,
    onGpu: boolean,
    receive: (print: Print, index: number) => unknown,
  ) {
    this.#link = link;
    this.#plan = plan;
    this.#onGpu = onGpu;
    this.#receive = receive;
  }

  /** Whether a frame may have to be drawn again. */
  get canFault(): boolean {
    return this.#onGpu;
  }

  /** Adds a sample to the frame, and closes it. */
  async expose(exposure: Exposure): Promise<void> {
    this.#count++;
    if ('texture' in exposure) return this.#exposeTexture(exposure.texture, exposure.device);
    const moved = exposure instanceof Float32Array ? exposure.buffer : exposure;
    this.#samples.add(this.#link.result(this.#link.remote.expose(transfer(exposure, [moved]))));
    // A software canvas that is drawn on while its last picture is held has to copy itself first.
    await this.#samples.drainTo(this.#onGpu ? 2 : 0);
  }

  /** Forgets the frame's samples. */
  clear(): void {
    this.#count = 0;
    this.#local?.clear();
    void this.#link.remote.clear();
  }

  /** Writes the frame, with `last` as one more sample. False if a lost device took the samples with it. */
  async commit(index: number, last?: Exposure): Promise<boolean> {
    const { remote } = this.#link;
    if (last instanceof VideoFrame && this.#count === 0 && this.#plan.passLoneSamples) {
      await this.#deliver(
        index,
        remote.pass(index, transfer(last, [last])),
        !this.#onGpu && !this.#plan.raw,
      );
      return true;
    }
    if (last) await this.expose(last);
    this.#count = 0;
    if (!this.#local) return this.#deliver(index, remote.develop(index), this.#onGpu);

    const { device } = this.#local;
    const pixels = await this.#local.develop().catch(async (cause: Error) => {
      if (await isLost(device)) return undefined;
      const message = `The texture that draw returned cannot be read. It needs a float format and TEXTURE_BINDING. ${cause.message}`;
      throw new FramewellError('bad-argument', message, { cause });
    });
    return (
      !!pixels &&
      this.#deliver(index, remote.print(index, transfer(pixels, [pixels.buffer])), false)
    );
  }

  addSound(sound: Stereo): void {
    void this.#link.remote.addSound(sound);
  }

  /** Waits for every frame to be written. */
  async finish(): Promise<void> {
    this.#local?.close();
    await this.#frames.drainTo(0);
    await this.#link.result(this.#link.remote.finishDarkroom());
  }

  #exposeTexture(texture: GPUTexture, device: GPUDevice): void {
    if (this.#local?.device !== device) this.#local = new GpuAccumulator(device, this.#plan);
    void this.#local.add(texture);
  }

  async #deliver(
    index: number,
    call: Promise<Outcome<Print | undefined>>,
    wait: boolean,
  ): Promise<boolean> {
    const printing = this.#link.result(call);
    this.#received = Promise.all([printing, this.#received]).then(
      ([print]) => print && this.#receive(print, index),
    );
    this.#frames.add(this.#received);
    await this.#frames.drainTo(2);
    return !wait || (await printing) !== undefined;
  }
}

/** Whether a device was lost before all that it has been given was done. */
export async function isLost(device: GPUDevice): Promise<boolean> {
  const done = device.queue.onSubmittedWorkDone().catch(() => {});
  // The news of a loss may come a task after the work that it ended.
  const settled = done.then(() => scheduler.yield());
  return Promise.race([device.lost.then(() => true), settled.then(() => false)]);
}
