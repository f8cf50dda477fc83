import { fitInside, sameSize, type Size } from '../../../core/size.js';
import { sizeOf } from '../../frame-size.js';
import type { Bytes } from '../bytes/byte-source.js';
import { bitmapOf } from '../decode/copy-frame.js';
import type { DecoderPool } from '../decode/decoder-pool.js';
import type { SampleReader } from '../decode/sample-reader.js';
import type { FileIndex } from '../read-index.js';
import type { DragPosition } from './drag-path.js';
import { readEmbeddedPreview, type EmbeddedPreview } from './embedded-preview.js';
import { Previewer, type PreviewOutput } from './previewer.js';
import { keyframeSource, StillDecoder, type StillSource } from './still-source.js';

/** The worker's side of one video's small pictures: previews and thumbnails. Nothing is read until one is asked for. */
export class StillReader {
  readonly #reader: SampleReader;
  readonly #index: FileIndex;
  readonly #pool: DecoderPool;
  readonly #output: PreviewOutput;
  readonly #keyframes: StillSource;
  /** By player id. `previewer` is set once it is known whether the file has an embedded preview. */
  readonly #drags = new Map<number, { drag: DragPosition; previewer?: Previewer }>();
  #embedded?: Promise<EmbeddedPreview | undefined>;

  constructor(
    reader: SampleReader,
    index: FileIndex,
    pool: DecoderPool,
    output: Omit<PreviewOutput, 'made'>,
  ) {
    this.#reader = reader;
    this.#index = index;
    this.#pool = pool;
    this.#output = { ...output, made: new Set() };
    this.#keyframes = keyframeSource(reader, index);
  }

  async follow(player: number, drag: DragPosition): Promise<void> {
    const entry = Object.assign(this.#drags.get(player) ?? { drag }, { drag });
    this.#drags.set(player, entry);
    if (!entry.previewer) {
      // If the preview's index cannot be fetched, this drag uses keyframes and the next drag tries again.
      const embedded = await this.#findEmbedded().catch(() => undefined);
      if (this.#drags.get(player) !== entry) return;
      const source = embedded?.pictures ?? this.#keyframes;
      entry.previewer ??= new Previewer(source, this.#pool, this.#output);
    }
    if (entry.drag === drag) entry.previewer.follow(drag);
  }

  endDrag(player: number): void {
    this.#drags.get(player)?.previewer?.close();
    this.#drags.delete(player);
  }

  /** Called when the page has dropped a preview, so that it can be made again. */
  forget(frame: number): void {
    this.#output.made.delete(frame);
  }

  /** The caller closes the bitmap. */
  async thumbnail(frame: number, size: Size, signal: AbortSignal): Promise<ImageBitmap> {
    const small = (await this.#findEmbedded())?.pictures;
    const isEnough = small && size.height <= small.thumbnailHeight;
    const source = isEnough ? small : this.#keyframes;
    const { keyFrames, reader } = source;
    if (isEnough || keyFrames.includes(frame)) {
      // Only this frame's bytes are loaded. The decode session would otherwise request the whole GOP.
      await Promise.all(source.rangesOf(frame).map((range) => reader.file.load(range, signal)));
    }
    signal.throwIfAborted();
    const decoder = new StillDecoder(source, this.#pool);
    signal.addEventListener('abort', () => decoder.close());
    const picture = await decoder.decode(frame).finally(() => decoder.close());
    try {
      // A stream may change its size midway. Such a picture is fitted inside the thumbnail.
      const isOther = !isEnough && !sameSize(sizeOf(picture), this.#output.size);
      return bitmapOf(picture, size, isOther ? fitInside(sizeOf(picture), size) : undefined);
    } finally {
      picture.close();
    }
  }

  /** The audio peaks that a converted video carries. */
  async storedPeaks(): Promise<Bytes | undefined> {
    const embedded = await this.#findEmbedded();
    return embedded && this.#reader.file.read(embedded.peaks);
  }

  close(): void {
    for (const player of this.#drags.keys()) this.endDrag(player);
  }

  #findEmbedded(): Promise<EmbeddedPreview | undefined> {
    const { previewStart = Infinity, timeline } = this.#index;
    const frames = timeline.pictures.length;
    return (this.#embedded ??= readEmbeddedPreview(this.#reader.file, previewStart, frames).catch(
      (error: unknown) => {
        this.#embedded = undefined;
        throw error;
      },
    ));
  }
}
