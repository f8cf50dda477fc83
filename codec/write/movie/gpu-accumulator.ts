import { checked, compute, computePipeline, pictureTexture, Readback } from '../gpu.js';
import { bytesIn, type Accumulator, type FrameFormat, type Sample } from './accumulator.js';

// With WebGPU's default limits a storage binding holds 128 MB. The sums of a 4K frame take 127 MB.
const prelude = ({ width, height, alpha, data }: FrameFormat): string => /* wgsl */ `
const SIZE = vec2u(${width}, ${height});
const ALPHA = ${alpha};
const DATA = ${data};
@group(0) @binding(0) var<storage, read_write> sums: array<vec4f>;`;

const add = (isLinear: boolean): string => /* wgsl */ `
@group(0) @binding(1) var sample: texture_2d<f32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= SIZE)) { return; }
  var value = textureLoad(sample, id.xy, 0);
  if (!${isLinear}) {
    let code = value.rgb;
    let light = select(pow((code + 0.055) / 1.055, vec3f(2.4)), code / 12.92, code <= vec3f(0.04045));
    value = vec4f(select(light, code, DATA), 1) * select(1, value.a, ALPHA);
  }
  sums[id.y * SIZE.x + id.x] += value;
}`;

const average = (depth: number): string => /* wgsl */ `
@group(0) @binding(1) var<storage, read_write> words: array<u32>;
@group(0) @binding(2) var<uniform> count: f32;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= SIZE)) { return; }
  let at = id.y * SIZE.x + id.x;
  let cover = select(count, sums[at].a, ALPHA);
  let light = select(vec3f(), saturate(sums[at].rgb / cover), cover > 0);
  let code = select(1.055 * pow(light, vec3f(1 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
  let pixel = vec4f(select(code, light, DATA), cover / count);
  if (${depth === 8}) {
    words[at] = pack4x8unorm(pixel);
  } else {
    words[2 * at] = pack2x16unorm(pixel.rg);
    words[2 * at + 1] = pack2x16unorm(pixel.ba);
  }
}`;

export class GpuAccumulator implements Accumulator {
  readonly device: GPUDevice;
  readonly #format: FrameFormat;
  readonly #pipelines: Record<'addSrgb' | 'addLinear' | 'average', GPUComputePipeline>;
  readonly #sums: GPUBuffer;
  readonly #divisor: GPUBuffer;
  readonly #result: Readback;
  #srgbTexture?: GPUTexture;
  #floatTexture?: GPUTexture;
  /** The GPU error check of each sample that has been added. */
  #checks: Promise<void>[] = [];

  constructor(device: GPUDevice, format: FrameFormat) {
    const { STORAGE, UNIFORM, COPY_DST } = GPUBufferUsage;
    const pipeline = (code: string): GPUComputePipeline =>
      computePipeline(device, prelude(format) + code);
    this.device = device;
    this.#format = format;
    this.#pipelines = {
      addSrgb: pipeline(add(false)),
      addLinear: pipeline(add(true)),
      average: pipeline(average(format.depth)),
    };
    this.#sums = device.createBuffer({
      size: format.width * format.height * 16,
      usage: STORAGE | COPY_DST,
    });
    this.#divisor = device.createBuffer({ size: 4, usage: UNIFORM | COPY_DST });
    this.#result = new Readback(device, bytesIn(format));
  }

  /** A texture must hold premultiplied linear light. GPU errors are thrown later, by `average`. */
  add(sample: Sample | GPUTexture, release = (): void => {}): Promise<void> {
    const pipeline = this.#pipelines[sample instanceof VideoFrame ? 'addSrgb' : 'addLinear'];
    const check = checked(this.device, () =>
      this.#run(pipeline, this.#textureOf(sample).createView()),
    );
    release();
    this.#checks.push(check);
    return check.catch(() => {});
  }

  async average(): Promise<Uint8Array<ArrayBuffer>> {
    const checks = this.#checks;
    const reading = checked(this.device, () => {
      this.device.queue.writeBuffer(this.#divisor, 0, Float32Array.of(checks.length));
      this.#run(
        this.#pipelines.average,
        { buffer: this.#result.buffer },
        { buffer: this.#divisor },
      );
      return this.#result.read((bytes) => new Uint8Array(bytes.slice()));
    });
    this.clear();
    return (await Promise.all([reading, ...checks]))[0];
  }

  clear(): void {
    const encoder = this.device.createCommandEncoder();
    encoder.clearBuffer(this.#sums);
    this.device.queue.submit([encoder.finish()]);
    this.#checks = [];
  }

  /** Frees the buffers, which is needed where the device is the host's and stays in use. */
  close(): void {
    this.#sums.destroy();
    this.#result.close();
  }

  #run(pipeline: GPUComputePipeline, ...resources: GPUBindingResource[]): void {
    const { width, height } = this.#format;
    compute(this.device, pipeline, [{ buffer: this.#sums }, ...resources], [width, height]);
  }

  #textureOf(source: Sample | GPUTexture): GPUTexture {
    if (source instanceof GPUTexture) return source;
    const { width, height, alpha } = this.#format;
    const size = { width, height };
    if (source instanceof VideoFrame) {
      const texture = (this.#srgbTexture ??= pictureTexture(this.device, size));
      this.device.queue.copyExternalImageToTexture(
        { source },
        { texture, premultipliedAlpha: !alpha },
        size,
      );
      return texture;
    }
    const texture = (this.#floatTexture ??= pictureTexture(this.device, size, 'rgba32float'));
    this.device.queue.writeTexture({ texture }, source.buffer, { bytesPerRow: width * 16 }, size);
    return texture;
  }
}
