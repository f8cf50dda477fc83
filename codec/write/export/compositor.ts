import type { Size } from '../../../core/size.js';
import { asYuvColour, sameYuv, type YuvColour } from '../../colour.js';
import { Converter } from '../picture/converter.js';
import { i420Frame, isUpright } from '../picture/i420.js';
import type { WritePlan } from '../plan.js';
import { Overlay } from './overlay.js';
import {
  blend,
  fillBlack,
  isYuv,
  newPlanes,
  planeSize,
  readPlanes,
  type I420Planes,
} from './planes.js';

/**
 * One layer of an exported frame, which covers all of it. A YUV frame has the export's size, unless it is the only
 * layer and opaque. An overlay comes with its image, unless the frame before had the same one.
 */
export type ExportLayer = { alpha: number } & (
  { frame: VideoFrame } | { overlay: number; image?: ImageData }
);

/** Makes an export's frames from their layers, in YUV. */
export class Compositor {
  readonly #size: Size;
  readonly #colour: YuvColour;
  readonly #converter: Converter;
  readonly #planes: I420Planes;
  readonly #scratch: I420Planes;
  #overlays = new Map<number, Overlay>();

  constructor(plan: WritePlan, colour: YuvColour, device: GPUDevice | undefined) {
    this.#size = { width: plan.width, height: plan.height };
    this.#colour = colour;
    this.#converter = new Converter(plan, device);
    [this.#planes, this.#scratch] = [newPlanes(plan), newPlanes(plan)];
  }

  /** One call at a time. The caller closes the layers' frames and the result. */
  async compose(layers: ExportLayer[]): Promise<VideoFrame> {
    const [size, colour, planes, before] = [this.#size, this.#colour, this.#planes, this.#overlays];
    const [bottom] = layers;
    const base = bottom?.alpha === 1 && 'frame' in bottom ? bottom.frame : undefined;
    this.#overlays = new Map();
    if (base && layers.length === 1) return this.#alone(base);

    if (base) await readPlanes(base, planes, colour);
    else fillBlack(planes, size, colour);
    for (const layer of layers.slice(base ? 1 : 0)) {
      if ('frame' in layer) {
        await readPlanes(layer.frame, this.#scratch, colour);
        blend(planes, this.#scratch, layer.alpha);
      } else {
        const overlay = layer.image ? new Overlay(layer.image, colour) : before.get(layer.overlay)!;
        this.#overlays.set(layer.overlay, overlay);
        overlay.drawOnto(planes, layer.alpha);
      }
    }
    return i420Frame(planes, size, size.width, colour);
  }

  /** The result keeps the frame's own size: the encoder scales it, in YUV. */
  async #alone(frame: VideoFrame): Promise<VideoFrame> {
    if (!isYuv(frame)) {
      const converted = await this.#converter.convert(frame);
      return this.#alone(converted).finally(() => converted.close());
    }
    const [size, colour] = [planeSize(frame), this.#colour];
    const { width, height } = frame.visibleRect!;
    const isPlain =
      /^(I420|NV12)$/.test(frame.format!) && isUpright(frame) && (width | height) % 2 === 0;
    if (isPlain && sameYuv(asYuvColour(frame.colorSpace)!, colour)) return frame.clone();
    const planes =
      size.width * size.height * 1.5 <= this.#planes.length ? this.#planes : newPlanes(size);
    await readPlanes(frame, planes, colour);
    return i420Frame(planes, size, size.width, colour);
  }
}
