import { FramewellError } from '../../core/errors.js';
import { sleep } from '../../core/sleep.js';
import { bindMethods } from '../bind-methods.js';
import { GpuPainter } from './gpu-painter.js';
import { canvasTaken, placeLayers } from './layers.js';
import { TRANSPARENT, type Canvas, type Layer, type Renderer, type Rgba } from './renderer.js';
import type { RendererOptions, Shader, ShaderParams } from './renderer.js';

/** A GPU process that has crashed takes a moment to come back. */
const RECOVERY_DELAYS_MS = [0, 250, 1000, 3000];

/** A new device, or undefined if the machine has no adapter. The caller destroys it. */
export async function requestDevice(): Promise<GPUDevice | undefined> {
  const adapter = await navigator.gpu?.requestAdapter();
  return adapter?.requestDevice().catch(() => undefined);
}

/** Draws onto a canvas with WebGPU, and replaces its device when that is lost. */
export class GpuRenderer implements Renderer {
  readonly kind = 'webgpu';
  readonly #context: GPUCanvasContext;
  readonly #options: RendererOptions;
  #device!: GPUDevice;
  #painter?: GpuPainter;
  #recovery?: Promise<void>;
  #closed = false;

  constructor(canvas: Canvas, device: GPUDevice, options: RendererOptions) {
    const context = (canvas as OffscreenCanvas).getContext('webgpu');
    if (!context) throw canvasTaken();
    this.#context = context;
    this.#options = options;
    bindMethods(this, GpuRenderer.prototype);
    this.#adopt(device);
  }

  draw(layers: readonly Layer[], background: Rgba = TRANSPARENT): boolean {
    const { canvas } = this.#context;
    if (canvas.width * canvas.height === 0) return false;
    this.#painter?.paint(
      this.#context.getCurrentTexture(),
      placeLayers(layers, canvas),
      background,
    );
    return this.#painter !== undefined;
  }

  async compile(code: string, params: ShaderParams = {}): Promise<Shader> {
    const shader = { code, params: copyOf(params) };
    await this.#recovery;
    if (!this.#painter) throw new FramewellError('closed', 'The renderer is closed.');
    await this.#painter.check(shader);
    return shader;
  }

  close(): void {
    this.#closed = true;
    this.#painter?.close();
    this.#painter = undefined;
    this.#context.unconfigure();
    if (this.#device !== this.#options.device) this.#device.destroy();
  }

  #adopt(device: GPUDevice): void {
    const format = navigator.gpu.getPreferredCanvasFormat();
    this.#context.configure({ device, format, alphaMode: 'premultiplied' });
    this.#device = device;
    this.#painter = new GpuPainter(device, format);
    void device.lost.then(() => {
      if (!this.#closed) this.#recovery = this.#recover();
    });
  }

  /** Requests a new device, even in place of the host's. That is safe, since layers hold no GPU resources. */
  async #recover(): Promise<void> {
    this.#painter = undefined;
    for (const delay of RECOVERY_DELAYS_MS) {
      await sleep(delay);
      const device = await requestDevice();
      if (this.#closed) return device?.destroy();
      if (!device) continue;
      this.#adopt(device);
      return this.#options.onRestored?.();
    }
    const message = 'The graphics device was lost and did not come back. Reload the page.';
    this.#options.onError?.(new FramewellError('renderer-failed', message));
  }
}

/** Unlike `structuredClone`, this also copies a host's reactive Proxy. */
function copyOf(params: ShaderParams): ShaderParams {
  return Object.fromEntries(
    Object.entries(params).map(([name, value]) => [
      name,
      Array.isArray(value) ? value.slice() : value,
    ]),
  );
}
