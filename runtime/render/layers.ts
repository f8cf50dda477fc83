import { sizeOf } from '../../codec/frame-size.js';
import { FramewellError } from '../../core/errors.js';
import { clamp } from '../../core/numbers.js';
import type { Size } from '../../core/size.js';
import type { Canvas, Layer, LayerSource, Rgb } from './renderer.js';

/** A layer with its defaults filled in. */
export interface PlacedLayer extends Size, Pick<Layer, 'shader' | 'params'> {
  source: LayerSource;
  centreX: number;
  centreY: number;
  rotation: number;
  tint: Rgb;
  alpha: number;
}

/** Fills in each layer's defaults, and leaves out the layers that would draw nothing. */
export function placeLayers(layers: readonly Layer[], canvas: Canvas): PlacedLayer[] {
  return layers.flatMap(({ source, shader, params, ...layer }) => {
    if (!source) return [];
    const { x = 0, y = 0, width = canvas.width, height = canvas.height, rotation = 0 } = layer;
    const [red, green, blue] = (layer.tint ?? [1, 1, 1]).map((part) => clamp(part, 0, 1));
    const alpha = clamp(layer.alpha ?? 1, 0, 1);
    const size = sizeOf(source);
    if (source instanceof VideoFrame && size.width === 0) {
      throw new FramewellError('closed', "A layer's frame is closed. Close it after drawing.");
    }
    if (!(size.width * size.height * width * height * alpha)) return [];
    const box = { centreX: x + width / 2, centreY: y + height / 2, width, height, rotation };
    return { source, ...box, tint: [red, green, blue], alpha, shader, params };
  });
}

/** Resizes a scratch canvas to the size of `source`, and draws `source` onto it. */
export function paintOnto(scratch: OffscreenCanvasRenderingContext2D, source: LayerSource): void {
  const { width, height } = sizeOf(source);
  if (scratch.canvas.width !== width) scratch.canvas.width = width;
  if (scratch.canvas.height !== height) scratch.canvas.height = height;
  scratch.globalCompositeOperation = 'copy';
  scratch.drawImage(source, 0, 0, width, height);
}

export function canvasTaken(): FramewellError {
  const message = 'The canvas already has another kind of context. Give the renderer a new one.';
  return new FramewellError('renderer-failed', message);
}
