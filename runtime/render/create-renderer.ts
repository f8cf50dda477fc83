import { CanvasRenderer } from './canvas-renderer.js';
import { GpuRenderer, requestDevice } from './gpu-renderer.js';
import type { Canvas, Renderer, RendererOptions } from './renderer.js';

/** Makes a WebGPU renderer if there is an adapter, and otherwise a 2D one. The caller closes it. */
export async function createRenderer(
  canvas: Canvas,
  options: RendererOptions = {},
): Promise<Renderer> {
  const device = options.kind === '2d' ? undefined : (options.device ?? (await requestDevice()));
  return device ? new GpuRenderer(canvas, device, options) : new CanvasRenderer(canvas, options);
}
