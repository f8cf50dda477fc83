import { unlessAborted } from '../../../core/abort.js';
import { sameSize, type Size } from '../../../core/size.js';
import type { WritePlan } from '../plan.js';
import { Composer, type Pointer } from './composer.js';
import { CpuConverter } from './cpu-converter.js';
import { GpuConverter } from './gpu-converter.js';
import { asBt601, isBt709I420 } from './i420.js';

/** A GPU that takes longer than this over a frame has hung. */
const STALL_MS = 3000;

/**
 * Converts any frame to limited-range BT.709 I420. Given RGB, Chrome's encoder would choose the range itself, and
 * differently with and without a GPU.
 */
export class Converter {
  readonly #size: Size;
  readonly #mislabelled: boolean;
  #composer: Composer;
  #gpu?: GpuConverter;
  #cpu?: CpuConverter;

  constructor({ width, height, mislabelled = false }: WritePlan, device: GPUDevice | undefined) {
    this.#mislabelled = mislabelled;
    this.#size = { width, height };
    this.#composer = new Composer(this.#size, !device);
    this.#gpu = device && new GpuConverter(device, this.#size);
  }

  /** May close the source early, once it is read. The caller closes the source and the result after this settles. */
  async convert(source: VideoFrame, pointer?: Pointer): Promise<VideoFrame> {
    if (!isBt709I420(source)) return this.#viaRgb(source, pointer);
    if (!this.#mislabelled) {
      const { displayWidth: width, displayHeight: height } = source;
      const ready =
        !pointer &&
        [{ width, height }, source.visibleRect!].every((size) => sameSize(size, this.#size));
      return ready ? source.clone() : this.#viaRgb(source, pointer);
    }
    const relabelled = await asBt601(source);
    return this.#viaRgb(relabelled, pointer).finally(() => relabelled.close());
  }

  async #viaRgb(source: VideoFrame, pointer?: Pointer): Promise<VideoFrame> {
    const converter = this.#gpu ?? (this.#cpu ??= new CpuConverter(this.#size));
    const frame = this.#composer.compose(source, pointer);
    try {
      // Close early: a software canvas copies itself if it is drawn on while its last frame is open.
      if (converter instanceof CpuConverter)
        return await converter.convert(frame, () =>
          [frame, source].forEach((each) => each.close()),
        );
      return await unlessAborted(converter.convert(frame), AbortSignal.timeout(STALL_MS));
    } catch (error) {
      if (converter === this.#cpu) throw error;
      // If the device is lost or has hung, carry on with the CPU, starting with this frame.
      if (this.#gpu) this.#composer = new Composer(this.#size, true);
      this.#gpu = undefined;
      return await this.#viaRgb(source, pointer);
    } finally {
      frame.close();
    }
  }
}
