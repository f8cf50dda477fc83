import { FramewellError } from '../../core/errors.js';
import { bindMethods } from '../bind-methods.js';
import { canvasTaken, paintOnto, placeLayers, type PlacedLayer } from './layers.js';
import { TRANSPARENT, type Canvas, type Layer, type Renderer, type Rgba } from './renderer.js';
import type { LayerSource, RendererOptions, Shader } from './renderer.js';
import { correctBlue, needsCorrection } from './software-colours.js';

/** Draws with a 2D context, for machines with no WebGPU adapter. */
export class CanvasRenderer implements Renderer {
  readonly kind = '2d';
  readonly #context: OffscreenCanvasRenderingContext2D;
  // Kept on the GPU, where there is one, because a software canvas converts video colours slightly differently.
  readonly #scratch = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: false })!;
  readonly #exactColours?: boolean;
  readonly #closed = new AbortController();

  constructor(canvas: Canvas, options: RendererOptions) {
    const context = (canvas as OffscreenCanvas).getContext('2d');
    if (!context) throw canvasTaken();
    this.#context = context;
    this.#exactColours = options.exactColours;
    bindMethods(this, CanvasRenderer.prototype);
    const { signal } = this.#closed;
    canvas.addEventListener('contextrestored', () => options.onRestored?.(), { signal });
  }

  draw(layers: readonly Layer[], background: Rgba = TRANSPARENT): boolean {
    const context = this.#context;
    if (this.#closed.signal.aborted || context.isContextLost()) return false;
    const placed = placeLayers(layers, context.canvas);
    if (placed.some((layer) => layer.shader)) throw noShaders();

    context.reset();
    if (background[3] > 0) {
      context.fillStyle = cssColour(background);
      context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    }
    for (const layer of placed) {
      const { width, height } = layer;
      context.resetTransform();
      context.translate(layer.centreX, layer.centreY);
      context.rotate(layer.rotation);
      context.scale(Math.sign(width), Math.sign(height));
      context.globalAlpha = layer.alpha;
      context.drawImage(this.#coloured(layer), -width / 2, -height / 2, width, height);
    }
    return true;
  }

  compile(): Promise<Shader> {
    return Promise.reject(noShaders());
  }

  close(): void {
    this.#closed.abort();
    this.#scratch.canvas.width = 0;
  }

  #coloured({ source, tint }: PlacedLayer): LayerSource {
    const isTinted = tint.some((part) => part !== 1);
    const isFaulty = source instanceof VideoFrame && needsCorrection(source, this.#exactColours);
    if (!isTinted && !isFaulty) return source;
    const scratch = this.#scratch;
    const { canvas } = scratch;
    paintOnto(scratch, source);
    const edit = (change: (image: ImageData) => void): void => {
      const image = scratch.getImageData(0, 0, canvas.width, canvas.height);
      change(image);
      scratch.putImageData(image, 0, 0);
    };
    if (isFaulty) edit(correctBlue);
    if (!isTinted) return canvas;
    // The multiply blend mode is fast, but it also fills transparent pixels, so it suits only opaque frames.
    if (source instanceof VideoFrame && !source.format?.includes('A')) {
      scratch.globalCompositeOperation = 'multiply';
      scratch.fillStyle = cssColour([...tint, 1]);
      scratch.fillRect(0, 0, canvas.width, canvas.height);
    } else {
      const factors = [...tint, 1];
      edit(({ data }) => {
        for (let i = 0; i < data.length; i++) data[i] *= factors[i & 3];
      });
    }
    return canvas;
  }
}

function cssColour([red, green, blue, alpha]: Rgba): string {
  return `rgb(${red * 255} ${green * 255} ${blue * 255} / ${alpha})`;
}

function noShaders(): FramewellError {
  return new FramewellError(
    'no-shaders',
    'The 2D renderer has no custom shaders: they need WebGPU, which is missing or switched off ' +
      "here. Check that renderer.kind is 'webgpu' before using one.",
  );
}
