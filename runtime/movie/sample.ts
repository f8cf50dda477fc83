import { sizeOf } from '../../codec/frame-size.js';
import type { DrawnSample } from '../../codec/write/accumulator-client.js';
import { badArgument, FramewellError } from '../../core/errors.js';
import { sameSize, sizeText, type Size } from '../../core/size.js';
import { snapshotOf } from '../capture/snapshot.js';
import type { MoviePlan } from './plan.js';
import type { Drawn, Scene } from './scene.js';

/** Turns what `draw` returned into a sample. Undefined if the device or context is lost. The caller closes a frame. */
export async function sampleOf(
  drawn: Drawn,
  scene: Scene,
  plan: MoviePlan,
  alpha: boolean,
): Promise<DrawnSample | undefined> {
  if (drawn === false) return undefined;
  if (drawn instanceof Float32Array) return toRgba(drawn, plan);
  if (globalThis.GPUTexture && drawn instanceof GPUTexture) {
    if (!scene.device)
      throw badArgument('A scene whose draw returns a texture needs its `device`.');
    checkSize('texture', drawn, plan, false);
    return { texture: drawn, device: scene.device };
  }
  if (drawn instanceof VideoFrame) {
    checkSize('frame', sizeOf(drawn), plan, true);
    return drawn.clone();
  }
  checkSize('canvas', scene.canvas, plan, true);
  // With alpha this needs an ImageBitmap: a software canvas's VideoFrame is premultiplied but claims not to be.
  const frame = alpha
    ? await createImageBitmap(scene.canvas).catch(() => undefined)
    : snapshotOf(scene.canvas);
  if (frame || graphicsOf(scene)?.lost) return frame;
  throw new FramewellError('no-picture', "Nothing has been drawn on the scene's canvas.");
}

/** The scene's WebGPU device or, for a 2D or WebGL canvas, whether its context is lost. */
export function graphicsOf(scene: Scene): { device?: GPUDevice; lost?: boolean } | undefined {
  if (scene.device) return { device: scene.device };
  try {
    // `getContext` returns only the kind that the canvas already has. A canvas with none has not been drawn on.
    for (const kind of ['2d', 'webgl2', 'webgl', 'webgpu'] as const) {
      const context = (scene.canvas as OffscreenCanvas).getContext(kind) as
        WebGLRenderingContext | GPUCanvasContext | null;
      if (!context) continue;
      return 'isContextLost' in context
        ? { lost: context.isContextLost() }
        : { device: context.getConfiguration()?.device };
    }
  } catch {
    // `getContext` throws for a canvas that has been transferred to a worker.
  }
  return undefined;
}

function checkSize(what: string, size: Size, plan: MoviePlan, canFit: boolean): void {
  if (sameSize(size, plan) || (canFit && plan.wrongSize !== 'error')) return;
  const options = canFit ? ", or pass wrongSize: 'fit' or 'use'" : '';
  const message = `The ${what} is ${sizeText(size)} and the movie ${sizeText(plan)}. Draw at the movie's size${options}.`;
  throw new FramewellError('wrong-size', message);
}

/** Expands 1, 3 or 4 values per pixel to RGBA. It always copies, since the scene keeps its array. */
function toRgba(values: Float32Array, size: Size): Float32Array {
  const pixels = size.width * size.height;
  const channels = values.length / pixels;
  if (channels === 4) return values.slice();
  if (channels !== 1 && channels !== 3) {
    const message = `draw returned ${values.length} numbers. A movie of ${sizeText(size)} needs 1, 3 or 4 for each pixel.`;
    throw new FramewellError('wrong-size', message);
  }
  const rgba = new Float32Array(pixels * 4).fill(1);
  for (let pixel = 0; pixel < pixels; pixel++) {
    for (let channel = 0; channel < 3; channel++)
      rgba[pixel * 4 + channel] = values[pixel * channels + (channel % channels)];
  }
  return rgba;
}
