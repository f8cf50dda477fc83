import { Backoff } from '../../../core/backoff.js';
import { isOutage, type FramewellError } from '../../../core/errors.js';
import { sameSize, type Size } from '../../../core/size.js';
import { clipTimeAt } from '../../sequence/schedule.js';
import type { DrawItem, DrawnItem } from '../../sequence/sequence.js';
import { drawItem, loadImage, type LoadedImage } from '../../sequence/stills.js';
import type { PlaybackContext } from '../context.js';
import type { ItemPlayer, ItemState } from './item-player.js';

/** What image items and drawn items have in common: one bitmap, and no audio. */
abstract class StillItemPlayer {
  readonly preview = false;
  readonly audioError = undefined;
  error: FramewellError | undefined;
  shown: number | null = null;
  protected readonly context: PlaybackContext;
  protected image?: LoadedImage;

  constructor(context: PlaybackContext) {
    this.context = context;
  }

  /** The host may draw the old bitmap until its next update. */
  protected replace(image: LoadedImage | undefined): void {
    if (this.image) this.context.lentFrames.add(this.image.bitmap);
    this.image = image;
  }
}

export class ImageItemPlayer extends StillItemPlayer implements ItemPlayer {
  readonly #load: () => void;
  readonly #closed = new AbortController();
  readonly #backoff = new Backoff();
  #onSince = -Infinity;

  constructor(context: PlaybackContext, src: string, sequence: Size, changed: () => void) {
    super(context);
    const { signal } = this.#closed;
    const use = (image: LoadedImage): void => {
      if (signal.aborted) return image.bitmap.close();
      this.replace(image);
      [this.error, this.shown] = [undefined, 0];
    };
    const fail = (error: FramewellError): void => {
      this.error = error;
      if (isOutage(error) && !signal.aborted) this.#backoff.schedule(this.#load);
    };
    this.#load = () =>
      void loadImage(src, sequence, context.library, signal).then(use, fail).then(changed);
    this.#load();
  }

  get exact(): boolean {
    return this.image !== undefined;
  }

  get waiting(): boolean {
    const { clock, hold } = this.context;
    return !this.exact && !this.error && clock.now() - this.#onSince < hold;
  }

  follow({ cut }: ItemState): void {
    if (cut) this.#onSince = this.context.clock.now();
  }

  view(): ReturnType<ItemPlayer['view']> {
    const { image } = this;
    return image && { source: image.bitmap, size: image.bitmap, opaque: image.opaque };
  }

  retry(): void {
    if (!this.error) return;
    this.error = undefined;
    this.#backoff.cancel();
    this.#load();
  }

  close(): void {
    this.#closed.abort();
    this.#backoff.cancel();
    this.replace(undefined);
  }
}

/** It has the host draw when the layers are asked for, since only then is their size known. */
export class DrawnItemPlayer extends StillItemPlayer implements ItemPlayer {
  readonly exact = true;
  readonly waiting = false;
  readonly #draw?: DrawItem;
  #wanted?: { item: DrawnItem; time: number; size: Size };
  /** The largest that the bitmap has been asked for at, or 0 while it is out of date. */
  #scale = 0;

  constructor(context: PlaybackContext, draw: DrawItem | undefined) {
    super(context);
    this.#draw = draw;
  }

  follow({ scheduled, frameTime, size }: ItemState): void {
    const item = scheduled.item as DrawnItem;
    const time = item.animated ? clipTimeAt(scheduled, frameTime) : 0;
    const before = this.#wanted;
    if (item === before?.item && time === before.time && sameSize(size, before.size)) return;
    this.#wanted = { item, time, size };
    this.#scale = 0;
    this.shown = (this.shown ?? 0) + 1;
  }

  view(scale: number): ReturnType<ItemPlayer['view']> {
    const { item, time, size } = this.#wanted!;
    if (scale > this.#scale) {
      this.replace({ bitmap: drawItem(this.#draw!, item, time, size, scale), opaque: false });
      this.#scale = scale;
    }
    return { source: this.image!.bitmap, size, opaque: false };
  }

  retry(): void {}

  close(): void {
    this.replace(undefined);
  }
}
