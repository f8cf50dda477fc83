import type { ByteSource } from '../bytes/byte-source.js';
import { unsupportedCodec } from '../mp4/picture-format.js';
import { readIndex, type FileIndex } from '../mp4/read-index.js';
import type { Description, Order } from '../protocol.js';
import { SoundReader, unsupportedSound } from '../sound/sound-reader.js';
import type { BlockCache } from './block-cache.js';
import type { DecoderPool } from './decoder-pool.js';
import { Lane, type LaneOutput } from './lane.js';
import { SampleReader } from './sample-reader.js';

/** What all files in the worker share. */
export interface Budgets {
  pool: DecoderPool;
  blocks: BlockCache;
}

/** The worker's side of an open video. */
export class OpenFile {
  readonly #source: ByteSource;
  readonly #index: FileIndex;
  readonly #budgets: Budgets;
  readonly #reader: SampleReader;
  readonly #lanes = new Map<number | symbol, Lane>();
  #sound?: SoundReader;

  static async open(source: ByteSource, budgets: Budgets): Promise<OpenFile> {
    const index = await readIndex(source);
    for (const { config } of index.track.formats) {
      const support = await VideoDecoder.isConfigSupported(config).catch(() => undefined);
      if (!support?.supported) throw unsupportedCodec(config.codec);
    }
    return new OpenFile(source, index, budgets);
  }

  private constructor(source: ByteSource, index: FileIndex, budgets: Budgets) {
    this.#source = source;
    this.#index = index;
    this.#budgets = budgets;
    this.#reader = new SampleReader(source, index.track, budgets.blocks);
  }

  get description(): Description {
    const { track, timeline, sound } = this.#index;
    const { width, height } =
      track.formats[track.description[track.sampleOf[timeline.pictures[0]]]];
    return { width, height, hasAudio: sound !== undefined, timeline };
  }

  get sound(): SoundReader {
    const { sound = 'none', origin } = this.#index;
    if (typeof sound === 'string') throw unsupportedSound(sound);
    return (this.#sound ??= new SoundReader(this.#source, sound, origin, this.#budgets.blocks));
  }

  /** Passes an order to a lane, which is opened with `output` if it is new. */
  order(id: number | symbol, order: Order, output: LaneOutput): void {
    const lane =
      this.#lanes.get(id) ?? new Lane(this.#index.track, this.#reader, this.#budgets.pool, output);
    this.#lanes.set(id, lane);
    lane.order(order);
  }

  closeLane(id: number | symbol): void {
    this.#lanes.get(id)?.close();
    this.#lanes.delete(id);
  }

  /** The caller closes the bitmap. */
  async thumbnail(picture: number, height: number): Promise<ImageBitmap> {
    const id = Symbol();
    const { promise, resolve, reject } = Promise.withResolvers<VideoFrame>();
    const order: Order = {
      pictures: [picture],
      added: [[picture, false]],
      onward: false,
      playing: false,
    };
    this.order(id, order, {
      frame: (_, frame) => resolve(frame),
      failure: (_, error) => reject(error),
    });
    const frame = await promise.finally(() => this.closeLane(id));

    const width = Math.ceil((height * frame.displayWidth) / frame.displayHeight);
    const context = new OffscreenCanvas(width, height).getContext('2d')!;
    context.imageSmoothingQuality = 'medium';
    context.drawImage(frame, 0, 0, width, height);
    frame.close();
    return context.canvas.transferToImageBitmap();
  }

  close(): void {
    for (const id of this.#lanes.keys()) this.closeLane(id);
    this.#budgets.blocks.forget(this.#source);
  }
}
