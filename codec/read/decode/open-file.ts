import { HEAD_BYTES, type ByteSource } from '../bytes/byte-source.js';
import { CachedFile } from '../bytes/cached-file.js';
import type { LruCache } from '../lru-cache.js';
import { unsupportedCodec } from '../mp4/picture-format.js';
import type { PictureTrack } from '../mp4/picture-track.js';
import { readIndex, type FileIndex } from '../mp4/read-index.js';
import type { PreviewOutput } from '../preview/previewer.js';
import { Stills } from '../preview/stills.js';
import type { Description, Order } from '../protocol.js';
import { SoundReader, unsupportedSound } from '../sound/sound-reader.js';
import type { DecoderPool } from './decoder-pool.js';
import { Lane, type LaneOutput } from './lane.js';
import { SampleReader } from './sample-reader.js';

/** What all files in the worker share. */
export interface Budgets {
  pool: DecoderPool;
  bytes: LruCache;
}

/** The worker's side of an open video. */
export class OpenFile {
  readonly description: Description;
  readonly stills: Stills;
  readonly #index: FileIndex;
  readonly #pool: DecoderPool;
  readonly #reader: SampleReader;
  readonly #lanes = new Map<number, Lane>();
  #sound?: SoundReader;

  static async open(
    source: ByteSource,
    { pool, bytes }: Budgets,
    deliverPreview: PreviewOutput['deliver'],
  ): Promise<OpenFile> {
    const file = new CachedFile(source, bytes);
    try {
      file.prefetch({ start: 0, end: HEAD_BYTES });
      const index = await readIndex(file);
      await checkSupport(index.track);
      return new OpenFile(file, index, pool, deliverPreview);
    } catch (error) {
      file.close();
      throw error;
    }
  }

  private constructor(
    file: CachedFile,
    index: FileIndex,
    pool: DecoderPool,
    deliver: PreviewOutput['deliver'],
  ) {
    const { track, timeline, sound } = index;
    const { width, height } =
      track.formats[track.description[track.sampleOf[timeline.pictures[0]]]];
    this.description = { width, height, hasAudio: sound !== undefined, timeline };
    this.#index = index;
    this.#pool = pool;
    this.#reader = new SampleReader(file, track);
    this.stills = new Stills(this.#reader, index, pool, { size: { width, height }, deliver });
  }

  get sound(): SoundReader {
    const { sound = 'none', origin } = this.#index;
    if (typeof sound === 'string') throw unsupportedSound(sound);
    return (this.#sound ??= new SoundReader(this.#reader.file, sound, origin));
  }

  /** Passes an order to a lane, which is opened with `output` if it is new. */
  order(id: number, order: Order, output: LaneOutput): void {
    const lane =
      this.#lanes.get(id) ?? new Lane(this.#index.track, this.#reader, this.#pool, output);
    this.#lanes.set(id, lane);
    lane.order(order);
  }

  closeLane(id: number): void {
    this.#lanes.get(id)?.close();
    this.#lanes.delete(id);
  }

  close(): void {
    for (const id of this.#lanes.keys()) this.closeLane(id);
    this.stills.close();
    this.#reader.file.close();
  }
}

/** Throws unless the browser can decode a track, and notes whether it can in software. */
async function checkSupport(track: PictureTrack): Promise<void> {
  const findUnsupported = async (
    hardwareAcceleration: HardwareAcceleration,
  ): Promise<string | undefined> => {
    for (const { config } of track.formats) {
      const asking = VideoDecoder.isConfigSupported({ ...config, hardwareAcceleration });
      if (!(await asking.catch(() => undefined))?.supported) return config.codec;
    }
    return undefined;
  };
  if (!(await findUnsupported('prefer-software'))) return void (track.software = 'possible');
  const codec = await findUnsupported('no-preference');
  if (codec) throw unsupportedCodec(codec);
}
