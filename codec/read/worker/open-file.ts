import { AudioTrackDecoder } from '../audio/audio-track-decoder.js';
import { unsupportedAudio } from '../audio/decode-packets.js';
import type { CachedFile } from '../bytes/cached-file.js';
import { PacketCopier } from '../copy/packet-copier.js';
import { DecodeSession } from '../decode/decode-session.js';
import type { DecoderPool } from '../decode/decoder-pool.js';
import type { SessionOutput } from '../decode/deliver.js';
import type { DecodeOrder } from '../decode/order.js';
import { SampleReader } from '../decode/sample-reader.js';
import type { PreviewOutput } from '../preview/previewer.js';
import { StillReader } from '../preview/still-reader.js';
import type { VideoDescription } from '../protocol.js';
import { readIndex, type FileIndex } from '../read-index.js';
import type { Demuxed } from '../tracks/demuxed.js';
import { unsupportedCodec } from '../tracks/faults.js';
import type { PictureTrack } from '../tracks/picture-track.js';

/** The worker's side of an open video. */
export class OpenFile {
  readonly description: VideoDescription;
  readonly stills: StillReader;
  readonly #index: FileIndex;
  readonly #pool: DecoderPool;
  readonly #reader: SampleReader;
  readonly #sessions = new Map<number, DecodeSession>();
  #audio?: AudioTrackDecoder;
  #copier?: PacketCopier;

  /** `demuxed` is required unless the file is an MP4. The caller closes `file` after closing the result. */
  static async open(
    file: CachedFile,
    demuxed: Demuxed | undefined,
    pool: DecoderPool,
    deliverPreview: PreviewOutput['deliver'],
  ): Promise<OpenFile> {
    const index = await readIndex(file, demuxed);
    await checkSupport(index.track);
    return new OpenFile(file, index, pool, deliverPreview);
  }

  private constructor(
    file: CachedFile,
    index: FileIndex,
    pool: DecoderPool,
    deliver: PreviewOutput['deliver'],
  ) {
    const { track, timeline, audio, loss } = index;
    const { width, height } =
      track.formats[track.description[track.sampleOf[timeline.pictures[0]]]];
    const [hasAudio, hasAlpha] = [audio !== undefined, track.parts !== undefined];
    this.description = { width, height, hasAudio, hasAlpha, loss, timeline };
    this.#index = index;
    this.#pool = pool;
    this.#reader = new SampleReader(file, track);
    this.stills = new StillReader(this.#reader, index, pool, { size: { width, height }, deliver });
  }

  get audio(): AudioTrackDecoder {
    const { audio = 'none', origin } = this.#index;
    if (typeof audio === 'string') throw unsupportedAudio(audio);
    return (this.#audio ??= new AudioTrackDecoder(this.#reader.file, audio, origin));
  }

  get copier(): PacketCopier {
    return (this.#copier ??= new PacketCopier(this.#index.track, this.#reader));
  }

  /** Passes an order to decode session `id`. A new session is created with `output` if there is none. */
  order(id: number, order: DecodeOrder, output: SessionOutput): void {
    const session =
      this.#sessions.get(id) ??
      new DecodeSession(this.#index.track, this.#reader, this.#pool, output);
    this.#sessions.set(id, session);
    session.order(order);
  }

  closeSession(id: number): void {
    this.#sessions.get(id)?.close();
    this.#sessions.delete(id);
  }

  close(): void {
    for (const id of this.#sessions.keys()) this.closeSession(id);
    this.stills.close();
  }
}

/** Throws unless the browser can decode the track. Sets `track.software` if it has a software decoder for it. */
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
  // A transparent video needs software decoding, because alpha and colour are merged in main memory.
  if (!(await findUnsupported('prefer-software')))
    return void (track.software = track.parts ? 'needed' : 'possible');
  const codec = await findUnsupported('no-preference');
  if (codec) throw unsupportedCodec(codec);
}
