import type { Size } from '../../size.js';
import type { ByteRange, Bytes } from '../bytes/byte-source.js';
import { bitmapOf } from '../decode/copy-frame.js';
import type { DecoderPool } from '../decode/decoder-pool.js';
import type { SampleReader } from '../decode/sample-reader.js';
import type { FileIndex } from '../mp4/read-index.js';
import type { Drag } from './drag-path.js';
import { readEmbeddedPreview } from './embedded-preview.js';
import { Previewer, type PreviewOutput } from './previewer.js';
import { embeddedSource, keyframeSource, StillDecoder, type StillSource } from './still-source.js';

interface Embedded {
  source?: StillSource;
  thumbnailHeight?: number;
  peaks: ByteRange;
}

/** The worker's side of one video's small pictures: previews and thumbnails. Nothing is read until one is asked for. */
export class Stills {
  readonly #reader: SampleReader;
  readonly #index: FileIndex;
  readonly #pool: DecoderPool;
  readonly #output: PreviewOutput;
  readonly #keyframes: StillSource;
  /** By player. A previewer starts once it is known where its pictures come from. */
  readonly #drags = new Map<number, { drag: Drag; previewer?: Previewer }>();
  #embedded?: Promise<Embedded | undefined>;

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

  async follow(player: number, drag: Drag): Promise<void> {
    const entry = Object.assign(this.#drags.get(player) ?? { drag }, { drag });
    this.#drags.set(player, entry);
    if (!entry.previewer) {
      const embedded = await this.#findEmbedded().catch(() => undefined);
      if (this.#drags.get(player) !== entry) return;
      const source = embedded?.source ?? this.#keyframes;
      entry.previewer ??= new Previewer(source, this.#pool, this.#output);
    }
    if (entry.drag === drag) entry.previewer.follow(drag);
  }

  endDrag(player: number): void {
    this.#drags.get(player)?.previewer?.close();
    this.#drags.delete(player);
  }

  /** The page no longer has this preview. */
  forget(frame: number): void {
    this.#output.made.delete(frame);
  }

  /** The caller closes the bitmap. */
  async thumbnail(frame: number, size: Size, signal: AbortSignal): Promise<ImageBitmap> {
    const { source: small, thumbnailHeight = 0 } = (await this.#findEmbedded()) ?? {};
    const isEnough = small && size.height <= thumbnailHeight;
    const source = isEnough ? small : this.#keyframes;
    const { keyFrames, reader } = source;
    if (isEnough || keyFrames.includes(frame)) {
      // Left to itself, the decoder would request the whole group.
      await Promise.all(source.rangesOf(frame).map((range) => reader.file.load(range, signal)));
    }
    signal.throwIfAborted();
    const decoder = new StillDecoder(source, this.#pool);
    signal.addEventListener('abort', () => decoder.close());
    const picture = await decoder.decode(frame).finally(() => decoder.close());
    try {
      return bitmapOf(picture, size);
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

  #findEmbedded(): Promise<Embedded | undefined> {
    const { file } = this.#reader;
    const { previewStart, timeline } = this.#index;
    return (this.#embedded ??= readEmbeddedPreview(
      file,
      previewStart,
      timeline.pictures.length,
    ).then(
      (found) =>
        found && {
          peaks: found.peaks,
          thumbnailHeight: found.pictures?.thumbnailHeight,
          source: found.pictures && embeddedSource(file, found.pictures),
        },
      (error: unknown) => {
        this.#embedded = undefined;
        throw error;
      },
    ));
  }
}
