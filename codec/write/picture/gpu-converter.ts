import type { Size } from '../../../core/size.js';
import { checked, compute, computePipeline, pictureTexture, Readback } from '../gpu.js';
import { i420Frame, strideFor, WEIGHTS } from './i420.js';

// One invocation converts 8×2 pixels, which is the least that fills whole words of every plane.
const SHADER = /* wgsl */ `
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> planes: array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(picture);
  let blocks = vec2u((size.x + 7) / 8, size.y / 2);
  if (any(id.xy >= blocks)) { return; }

  var means = mat4x3f();
  for (var word = 0u; word < 4; word++) {
    let corner = id.xy * vec2u(8, 2) + vec2u(word % 2 * 4, word / 2);
    var colours = mat4x3f();
    for (var i = 0u; i < 4; i++) {
      colours[i] = textureLoad(picture, min(corner + vec2u(i, 0), size - 1), 0).rgb;
      means[word % 2 * 2 + i / 2] += colours[i] / 4;
    }
    let luma = vec3f(${WEIGHTS.y.join()}) * colours + 16.0 / 255;
    planes[corner.y * blocks.x * 2 + corner.x / 4] = pack4x8unorm(luma);
  }
  let count = blocks.x * blocks.y;
  let block = id.y * blocks.x + id.x;
  planes[4 * count + block] = pack4x8unorm(vec3f(${WEIGHTS.u.join()}) * means + 128.0 / 255);
  planes[5 * count + block] = pack4x8unorm(vec3f(${WEIGHTS.v.join()}) * means + 128.0 / 255);
}`;

/** Turns RGB frames into I420 on the GPU, so that less than half the bytes are read back. */
export class GpuConverter {
  readonly #device: GPUDevice;
  readonly #size: Size;
  readonly #stride: number;
  readonly #pipeline: GPUComputePipeline;
  readonly #texture: GPUTexture;
  readonly #planes: Readback;

  constructor(device: GPUDevice, size: Size) {
    this.#device = device;
    this.#size = size;
    this.#stride = strideFor(size);
    this.#pipeline = computePipeline(device, SHADER);
    this.#texture = pictureTexture(device, size);
    this.#planes = new Readback(device, this.#stride * size.height * 1.5);
  }

  /** Several conversions may run at once. The caller closes the source and the result. */
  convert(source: VideoFrame): Promise<VideoFrame> {
    const [device, size, texture] = [this.#device, this.#size, this.#texture];
    return checked(device, () => {
      device.queue.copyExternalImageToTexture(
        { source },
        { texture, premultipliedAlpha: true },
        size,
      );
      const resources = [texture.createView(), { buffer: this.#planes.buffer }];
      compute(device, this.#pipeline, resources, [this.#stride / 8, size.height / 2]);
      return this.#planes.read((bytes) => i420Frame(bytes, size, this.#stride));
    });
  }
}
