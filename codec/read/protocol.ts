// The messages between the page and the decoding worker. Videos and decode sessions are identified by numbers that the
// page chooses, so that all messages go through one port and stay in order.

import type { ErrorData } from '../workers/errors.js';
import type { AudioPacket } from './audio/decode-packets.js';
import type { CopiedPacket, PacketRequest, StreamFacts } from './copy/packet-copier.js';
import type { DecodeOrder, FrameOrigin } from './decode/order.js';
import type { Pcm } from './tracks/pcm.js';
import type { Size } from '../../core/size.js';
import type { ByteRange, Bytes } from './bytes/byte-source.js';
import type { DragPosition } from './preview/drag-path.js';
import type { TimelineData } from './timeline.js';
import type { Demuxed } from './tracks/demuxed.js';

export interface VideoDescription extends Size {
  hasAudio: boolean;
  hasAlpha: boolean;
  loss: Demuxed['loss'];
  timeline: TimelineData;
}

export interface WorkerLimits {
  decoders: number;
  compressedBytes: number;
}

/** The page's calls that get a reply. `call` is an id that the page can pass to `cancel`. */
export interface WorkerCalls {
  /**
   * Opens a Blob, or a file of the given size that the page reads. If it returns 'matroska', the page has the file
   * demuxed (through `bytes`) and calls `openDemuxed`. The page closes the video whatever the outcome.
   */
  open(video: number, file: Blob | number): Promise<VideoDescription | 'matroska'>;
  bytes(video: number, range: ByteRange): Promise<Bytes>;
  openDemuxed(video: number, demuxed: Demuxed): Promise<VideoDescription>;
  close(video: number): void;
  audio(call: number, video: number, start: number, end: number): Promise<Pcm>;
  /** The audio's loudest sample, from 0 to 1, in each of `count` equal parts of the time from `start` to `end`. */
  peaks(
    call: number,
    video: number,
    start: number,
    end: number,
    count: number,
  ): Promise<Float32Array>;
  storedPeaks(call: number, video: number): Promise<Uint8Array | undefined>;
  /** The page closes the bitmap. */
  thumbnail(call: number, video: number, frame: number, size: Size): Promise<ImageBitmap>;

  streamFacts(video: number): StreamFacts;
  packets(call: number, video: number, request: PacketRequest): Promise<CopiedPacket[]>;

  copyableAudio(video: number, start: number, end: number): AudioDecoderConfig | undefined;
  audioPackets(call: number, video: number, start: number, end: number): Promise<AudioPacket[]>;

  countDecoders(): number;
}

export interface WorkerNotices {
  setLimits(limits: WorkerLimits): void;
  /** The next chunk of the bytes that `PageNotices.read` asked for. */
  receive(read: number, chunk: Bytes): void;
  endRead(read: number, failure?: ErrorData): void;
  order(video: number, session: number, order: DecodeOrder): void;
  closeSession(video: number, session: number): void;
  /** Starts or updates the making of previews for a dragged player, until `endDrag`. */
  drag(video: number, player: number, drag: DragPosition): void;
  endDrag(video: number, player: number): void;
  /** The page has dropped a preview, which may be made again. */
  forgetPreview(video: number, frame: number): void;
  cancel(call: number): void;
}

export interface PageNotices {
  /** Asks the page for bytes, which it sends to `WorkerNotices.receive` as they arrive. */
  read(video: number, read: number, range: ByteRange): void;
  cancelRead(read: number): void;
  /** The page closes the preview. */
  preview(video: number, frame: number, preview: VideoFrame): void;
  /** The page closes the frame. */
  frame(session: number, picture: number, frame: VideoFrame, origin: FrameOrigin): void;
  failure(session: number, picture: number, failure: ErrorData): void;
}
