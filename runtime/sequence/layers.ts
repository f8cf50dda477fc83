import { fitInside, type Box, type Size } from '../../core/size.js';
import type { Layer, Rgb } from '../render/renderer.js';
import { faded, opacityAt } from './levels.js';
import type { ScheduledItem } from './schedule.js';
import type { ItemPicture, SequenceItem } from './sequence.js';

/** One picture of a sequence's frame, for `renderer.draw` or for the host's own engine. */
export interface SequenceLayer extends Layer, Box {
  /** The item that it shows. */
  item: SequenceItem;
  /** A video item's frame, another item's bitmap, or null until that is there. Never close it. */
  source: VideoFrame | ImageBitmap | null;
  /** The number of `source` in its video, for a video item. */
  frameIndex?: number;
  /** The position of the layer's left edge. */
  x: number;
  /** The position of the layer's top edge. */
  y: number;
  width: number;
  height: number;
  /** The rotation about the layer's centre, in radians clockwise. */
  rotation: number;
  /** Factors for red, green and blue. */
  tint: Rgb;
  /** The opacity, with fades and cross-fades applied. */
  alpha: number;
}

/** What is known of the picture of an item that is on. */
export interface ItemView extends Pick<SequenceLayer, 'source' | 'frameIndex'> {
  scheduled: ScheduledItem;
  /** Its own size, which gives it its shape. */
  size: Size;
  opaque: boolean;
}

/** Keeps an opaque picture's alpha at exactly 1. */
const ROUNDING = 1e-9;
const UNTINTED: Rgb = [1, 1, 1];

/** The layers of the frame that starts at `time`. `views` are in drawing order. */
export function layersOf(views: ItemView[], time: number, sequence: Size): SequenceLayer[] {
  const layers = views.map(({ scheduled, size, source, frameIndex }): SequenceLayer => {
    const { item } = scheduled;
    const { position, rotation = 0, tint = UNTINTED, shader } = item as ItemPicture;
    const { x, y, width, height } = position ?? boxFor(size, sequence);
    const alpha = opacityAt(scheduled, time);
    return { item, source, frameIndex, x, y, width, height, rotation, tint, alpha, shader };
  });

  // An item that the next one does not cover would vanish at the end of their cross-fade.
  return layers.flatMap((layer, index) => {
    const { scheduled } = views[index];
    const nextIndex = views.findIndex((view) => view.scheduled === scheduled.next);
    if (nextIndex < 0) return layer;
    const next = layers[nextIndex];
    const isSolid = views[nextIndex].opaque && !next.rotation && !layer.rotation;
    const left = faded(scheduled, time, 0, scheduled.crossFadeOut);
    // Under a picture that covers it, it is drawn just strongly enough for its share of the mix to be `left`.
    const under = {
      ...layer,
      alpha: layer.alpha * (next.alpha < 1 - left - ROUNDING ? left / (1 - next.alpha) : 1),
    };
    if (isSolid && covers(next, layer)) return under;
    const isLetterboxed =
      index === 0 && [layer, next].every(({ item }) => !(item as ItemPicture).position);
    // Fading the whole of it would dim the part where the two mix.
    if (isSolid && isLetterboxed && ((next.item as ItemPicture).opacity ?? 1) === 1)
      return [layer, ...barsAround(next, sequence, 1 - left)];
    return { ...layer, alpha: layer.alpha * left };
  });
}

export const covers = (outer: Box, inner: Box): boolean =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  outer.x + outer.width >= inner.x + inner.width &&
  outer.y + outer.height >= inner.y + inner.height;

/** A picture that would leave a gap of only a pixel or two fills the frame. */
function boxFor(picture: Size, { width, height }: Size): Box {
  const box = fitInside(picture, { width, height });
  return width - box.width + height - box.height <= 2 ? { x: 0, y: 0, width, height } : box;
}

let black: ImageBitmap | undefined;

function barsAround(
  { item, x, y, width, height }: SequenceLayer,
  sequence: Size,
  alpha: number,
): SequenceLayer[] {
  black ??= new OffscreenCanvas(1, 1)
    .getContext('2d', { alpha: false })!
    .canvas.transferToImageBitmap();
  const whole = {
    item,
    source: black,
    x: 0,
    y: 0,
    width: sequence.width,
    height: sequence.height,
    rotation: 0,
    tint: UNTINTED,
    alpha,
  };
  const bars =
    x > 0
      ? [{ width: x }, { x: x + width, width: sequence.width - x - width }]
      : [{ height: y }, { y: y + height, height: sequence.height - y - height }];
  return bars.map((bar) => ({ ...whole, ...bar }));
}
