import type { ExportLayer } from '../../codec/write/export/compositor.js';
import { isYuv, planeSize } from '../../codec/write/export/planes.js';
import { FramewellError } from '../../core/errors.js';
import { sameSize, type Size } from '../../core/size.js';
import { snapshotOf } from '../capture/snapshot.js';
import { CanvasRenderer } from '../render/canvas-renderer.js';
import { createRenderer } from '../render/create-renderer.js';
import type { Renderer, Shader } from '../render/renderer.js';
import type { SequenceLayer } from '../sequence/layers.js';

/** Whether a layer shows its source as it is, across the whole frame. */
export const fillsFrame = (layer: SequenceLayer, frame: Size): boolean =>
  layer.x === 0 &&
  layer.y === 0 &&
  sameSize(layer, frame) &&
  !layer.rotation &&
  !layer.shader &&
  layer.tint.every((part) => part === 1);

/**
 * Reduces a frame's layers to what the write worker can mix in YUV: whole video frames and overlays. If a video is
 * moved, tinted or shaded, the renderer draws the frame instead.
 */
export class LayerFlattener {
  /** The size that the layers are placed in. The file has even sides, and so may lack a row or a column of it. */
  readonly #frame: Size;
  readonly #size: Size;
  readonly #closed: AbortSignal;
  #overlayRenderer?: { canvas: OffscreenCanvas; renderer: Renderer };
  #frameRenderer?: { canvas: OffscreenCanvas; renderer: Renderer };
  readonly #checked = new WeakSet<Shader>();
  /** The overlays of the frame before, which the worker still has. */
  #overlays: { layer: SequenceLayer; id: number }[] = [];
  #lastId = 0;

  constructor(frame: Size, size: Size, closed: AbortSignal) {
    this.#frame = frame;
    this.#size = size;
    this.#closed = closed;
    closed.addEventListener('abort', () => this.#frameRenderer?.renderer.close());
  }

  /** The caller closes the layers' sources, and the frames of the result. */
  async flatten(layers: SequenceLayer[]): Promise<ExportLayer[]> {
    const before = this.#overlays;
    this.#overlays = [];
    const isAlone = layers.length === 1 && layers[0].alpha === 1;
    const staysYuv = (layer: SequenceLayer): boolean => {
      const { source, shader } = layer;
      if (!(source instanceof VideoFrame)) return !shader;
      return (
        fillsFrame(layer, this.#frame) &&
        isYuv(source) &&
        (isAlone || sameSize(planeSize(source), this.#size))
      );
    };
    if (!layers.every(staysYuv)) return [{ frame: await this.#render(layers), alpha: 1 }];

    return layers.map((layer) => {
      const { source, alpha, x, y, width, height, item } = layer;
      if (source instanceof VideoFrame) return { frame: source.clone(), alpha };
      const known = before.find(
        ({ layer: other }) =>
          other.source === source &&
          other.item === item &&
          other.x === x &&
          other.y === y &&
          sameSize(other, { width, height }),
      );
      const id = known?.id ?? ++this.#lastId;
      this.#overlays.push({ layer, id });
      return { overlay: id, image: known ? undefined : this.#imageOf(layer), alpha };
    });
  }

  #imageOf(layer: SequenceLayer): ImageData {
    const { width, height } = this.#size;
    if (!this.#overlayRenderer) {
      const canvas = new OffscreenCanvas(width, height);
      canvas.getContext('2d', { willReadFrequently: true });
      this.#overlayRenderer = { canvas, renderer: new CanvasRenderer(canvas, {}) };
    }
    const { canvas, renderer } = this.#overlayRenderer;
    renderer.draw([{ ...layer, alpha: 1 }]);
    return canvas.getContext('2d')!.getImageData(0, 0, width, height);
  }

  async #render(layers: SequenceLayer[]): Promise<VideoFrame> {
    if (!this.#frameRenderer) {
      const canvas = new OffscreenCanvas(this.#size.width, this.#size.height);
      this.#frameRenderer = { canvas, renderer: await createRenderer(canvas) };
      if (this.#closed.aborted) this.#frameRenderer.renderer.close();
    }
    const { canvas, renderer } = this.#frameRenderer;
    // A shader that does not compile would draw nothing, and say nothing.
    for (const { shader } of layers) {
      if (!shader || this.#checked.has(shader)) continue;
      await renderer.compile(shader.code, shader.params);
      this.#checked.add(shader);
    }
    const frame = renderer.draw(layers, [0, 0, 0, 1]) && snapshotOf(canvas);
    if (frame) return frame;
    throw new FramewellError(
      'renderer-failed',
      'The graphics device was lost during the export. Try again.',
    );
  }
}
