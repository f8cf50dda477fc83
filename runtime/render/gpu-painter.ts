import { isSdrBt709 } from '../../codec/colour.js';
import { sizeOf } from '../../codec/frame-size.js';
import { FramewellError } from '../../core/errors.js';
import { layerUniforms, layerWgsl, PLAIN_SHADER, type TextureKind } from './layer-shader.js';
import { paintOnto, type PlacedLayer } from './layers.js';
import type { LayerSource, Rgba, Shader } from './renderer.js';

const OVER: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };

interface UploadedTexture {
  texture: GPUTexture;
  /** Identifies what was uploaded. Undefined for a canvas, which can change at any time and so is always uploaded. */
  version?: string;
}

/** Draws layers with one device. All that it holds is lost with that device. */
export class GpuPainter {
  readonly #device: GPUDevice;
  readonly #format: GPUTextureFormat;
  readonly #sampler: GPUSampler;
  readonly #pipelines = new WeakMap<Shader, Partial<Record<TextureKind, GPURenderPipeline>>>();
  /** One for each layer. */
  readonly #uniforms: GPUBuffer[] = [];
  /** The textures of the last draw. */
  #uploads = new Map<LayerSource, UploadedTexture>();
  #scratch?: OffscreenCanvasRenderingContext2D;

  constructor(device: GPUDevice, format: GPUTextureFormat) {
    this.#device = device;
    this.#format = format;
    this.#sampler = device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
  }

  paint(target: GPUTexture, layers: PlacedLayer[], [red, green, blue, alpha]: Rgba): void {
    const encoder = this.#device.createCommandEncoder();
    const clearValue = [red * alpha, green * alpha, blue * alpha, alpha];
    const pass = encoder.beginRenderPass({
      colorAttachments: [
        { view: target.createView(), clearValue, loadOp: 'clear', storeOp: 'store' },
      ],
    });
    const uploads = new Map<LayerSource, UploadedTexture>();
    for (const [slot, layer] of layers.entries()) {
      const { source, shader = PLAIN_SHADER } = layer;
      // HDR and wide-gamut frames go through a 2D canvas, because WebGPU would show them differently from `drawImage`.
      const external = source instanceof VideoFrame && isSdrBt709(source.colorSpace);
      if (!external && !uploads.has(source)) uploads.set(source, this.#upload(source));
      const resources = [
        { buffer: this.#writeUniforms(slot, layerUniforms(layer, target)) },
        this.#sampler,
        external
          ? this.#device.importExternalTexture({ source })
          : uploads.get(source)!.texture.createView(),
      ];
      const pipeline = this.#pipeline(shader, external ? 'external' : 'plain');
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      pass.setPipeline(pipeline);
      pass.setBindGroup(
        0,
        this.#device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
      );
      pass.draw(4);
    }
    pass.end();
    this.#device.queue.submit([encoder.finish()]);
    this.#keepOnly(uploads);
  }

  /** Compiles a shader, and rejects with the compiler's first error. */
  async check(shader: Shader): Promise<void> {
    const code = layerWgsl(shader, 'plain');
    this.#device.pushErrorScope('validation');
    const module = this.#device.createShaderModule({ code });
    this.#pipeline(shader, 'plain');
    const error = await this.#device.popErrorScope();
    if (!error) return;

    const lines = shader.code.split('\n').length;
    const { messages } = await module.getCompilationInfo();
    const first = messages.find(({ type }) => type === 'error');
    const cause =
      first && first.lineNum <= lines
        ? `Line ${first.lineNum} of the shader: ${first.message}`
        : `The shader must define fn shade(uv: vec2f) -> vec4f: ${(first ?? error).message}`;
    throw new FramewellError('shader-failed', cause);
  }

  close(): void {
    this.#keepOnly(new Map());
    for (const buffer of this.#uniforms) buffer.destroy();
  }

  #pipeline(shader: Shader, kind: TextureKind): GPURenderPipeline {
    const pipelines = this.#pipelines.get(shader) ?? {};
    this.#pipelines.set(shader, pipelines);
    if (pipelines[kind]) return pipelines[kind];

    // The layout is explicit, because an inferred one leaves out the bindings that a shader does not read.
    const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
    const bindings = this.#device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility, buffer: {} },
        { binding: 1, visibility, sampler: {} },
        { binding: 2, visibility, [kind === 'external' ? 'externalTexture' : 'texture']: {} },
      ],
    });
    const module = this.#device.createShaderModule({ code: layerWgsl(shader, kind) });
    return (pipelines[kind] = this.#device.createRenderPipeline({
      layout: this.#device.createPipelineLayout({ bindGroupLayouts: [bindings] }),
      primitive: { topology: 'triangle-strip' },
      vertex: { module },
      fragment: {
        module,
        targets: [{ format: this.#format, blend: { color: OVER, alpha: OVER } }],
      },
    }));
  }

  #writeUniforms(slot: number, values: Float32Array<ArrayBuffer>): GPUBuffer {
    if ((this.#uniforms[slot]?.size ?? 0) < values.byteLength) {
      this.#uniforms[slot]?.destroy();
      const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
      this.#uniforms[slot] = this.#device.createBuffer({ size: values.byteLength, usage });
    }
    this.#device.queue.writeBuffer(this.#uniforms[slot], 0, values);
    return this.#uniforms[slot];
  }

  #upload(source: LayerSource): UploadedTexture {
    const size = sizeOf(source);
    const version =
      'getContext' in source ? undefined : 'currentSrc' in source ? source.currentSrc : '';
    const last = this.#uploads.get(source);
    const fits = last?.texture.width === size.width && last.texture.height === size.height;
    if (fits && version !== undefined && version === last.version) return last;

    const usage =
      GPUTextureUsage.TEXTURE_BINDING |
      GPUTextureUsage.COPY_DST |
      GPUTextureUsage.RENDER_ATTACHMENT;
    const texture = fits
      ? last.texture
      : this.#device.createTexture({ size, format: 'rgba8unorm', usage });
    this.#device.queue.copyExternalImageToTexture(
      { source: source instanceof VideoFrame ? this.#asCanvas(source) : source },
      { texture, premultipliedAlpha: true },
      size,
    );
    return { texture, version };
  }

  #asCanvas(frame: VideoFrame): OffscreenCanvas {
    this.#scratch ??= new OffscreenCanvas(1, 1).getContext('2d')!;
    paintOnto(this.#scratch, frame);
    return this.#scratch.canvas;
  }

  #keepOnly(uploads: Map<LayerSource, UploadedTexture>): void {
    for (const [source, { texture }] of this.#uploads) {
      if (uploads.get(source)?.texture !== texture) texture.destroy();
    }
    this.#uploads = uploads;
  }
}
