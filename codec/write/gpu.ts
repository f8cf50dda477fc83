import type { Processor } from './plan.js';

/** A device for pixel work, or undefined to use the CPU, which is faster than a software adapter. */
export async function deviceFor(processor?: Processor): Promise<GPUDevice | undefined> {
  const adapter = processor === 'cpu' ? undefined : await navigator.gpu?.requestAdapter();
  if (adapter?.info.isFallbackAdapter && processor !== 'gpu') return undefined;
  return adapter?.requestDevice().catch(() => undefined);
}

export function computePipeline(device: GPUDevice, code: string): GPUComputePipeline {
  const module = device.createShaderModule({ code });
  return device.createComputePipeline({ layout: 'auto', compute: { module } });
}

/** Runs a shader with 8×8 workgroups over a grid, and binds the resources in their order. */
export function compute(
  device: GPUDevice,
  pipeline: GPUComputePipeline,
  resources: GPUBindingResource[],
  [across, down]: [number, number],
): void {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(Math.ceil(across / 8), Math.ceil(down / 8));
  pass.end();
  device.queue.submit([encoder.finish()]);
}

/** A buffer that shaders write, and that can be written again while it is still being read back. */
export class Readback {
  readonly buffer: GPUBuffer;
  readonly #device: GPUDevice;
  /** Staging buffers that are free for reuse. There is one for each read that has run at the same time. */
  readonly #idle: GPUBuffer[] = [];

  constructor(device: GPUDevice, size: number) {
    this.#device = device;
    this.buffer = device.createBuffer({
      size,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
    });
  }

  /** Calls `use` with the buffer's present contents, valid only during that call. Rejects if the device is lost. */
  async read<T>(use: (bytes: ArrayBuffer) => T): Promise<T> {
    const { size } = this.buffer;
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const copy = this.#idle.pop() ?? this.#device.createBuffer({ size, usage });
    const encoder = this.#device.createCommandEncoder();
    encoder.copyBufferToBuffer(this.buffer, 0, copy, 0, size);
    this.#device.queue.submit([encoder.finish()]);
    await copy.mapAsync(GPUMapMode.READ);
    try {
      return use(copy.getMappedRange());
    } finally {
      copy.unmap();
      this.#idle.push(copy);
    }
  }

  close(): void {
    for (const buffer of [this.buffer, ...this.#idle]) buffer.destroy();
  }
}

/** Runs `work`, and rejects on a WebGPU error, which would otherwise silently leave stale pixels. */
export async function checked<T>(device: GPUDevice, work: () => T | Promise<T>): Promise<T> {
  const filters: GPUErrorFilter[] = ['validation', 'out-of-memory'];
  for (const filter of filters) device.pushErrorScope(filter);
  const [result, ...errors] = await Promise.all([
    Promise.try(work),
    ...filters.map(() => device.popErrorScope()),
  ]);
  const error = errors.find(Boolean);
  if (error) throw new Error(error.message);
  return result;
}

/** A texture that pictures can be copied into and shaders can read. */
export function pictureTexture(
  device: GPUDevice,
  size: GPUExtent3DDict,
  format: GPUTextureFormat = 'rgba8unorm',
): GPUTexture {
  const { TEXTURE_BINDING, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  const usage = TEXTURE_BINDING | COPY_DST | RENDER_ATTACHMENT;
  return device.createTexture({ size, format, usage });
}
