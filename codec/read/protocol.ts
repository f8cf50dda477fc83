// What the page and the decoding worker say to each other. Videos and lanes go by numbers that
// the page chooses, so that every message takes the one port and keeps its order.

import type { Failure, Outcome } from '../outcome.js';
import type { Size } from '../size.js';
import type { ByteRange, Bytes } from './bytes/byte-source.js';
import type { Drag } from './preview/drag-path.js';
import type { TimelineData } from './timeline.js';
import type { Demuxed } from './tracks/demuxed.js';

export interface Description {
  width: number;
  height: number;
  hasAudio: boolean;
  hasAlpha: boolean;
  loss: Demuxed['loss'];
  timeline: TimelineData;
}

/** All that one reader is waiting for. It replaces the order before. */
export interface Order {
  /** The most urgent first. */
  pictures: number[];
  /** Those that the last order did not have, and whether each is to be copied. */
  added: [picture: number, copy: boolean][];
  /** Whether someone is waiting for the first, which is otherwise only decoded ahead. */
  urgent: boolean;
  /** Whether later pictures are likely to be ordered next. */
  onward: boolean;
  /** Whether the reader is on the move, and so has first claim to a decoder. */
  playing: boolean;
  /** Asks for a software decoder, where there is one: for its smaller frames, or for single pictures. */
  decoder?: 'software' | 'stills';
}

export interface FrameOrigin {
  /** Unless it is a copy, a frame holds one of its decoder's buffers. */
  copied: boolean;
  /** Whether the decoder keeps its frames on the GPU, where a copy takes four bytes a pixel. */
  onGpu: boolean;
}

/** Decoded sound. */
export interface Pcm {
  sampleRate: number;
  channels: Float32Array<ArrayBuffer>[];
}

export interface WorkerLimits {
  decoders: number;
  compressedBytes: number;
}

/** What the page asks of the worker and gets an answer to. Each `call` is a number by which it can be cancelled. */
export interface WorkerCalls {
  /**
   * Opens a Blob, or a file of the given size that the page reads. Of a Matroska file the page has to
   * get the `bytes` demuxed. The page closes the video whatever the outcome.
   */
  open(video: number, file: Blob | number): Promise<Outcome<Description | 'matroska'>>;
  bytes(video: number, range: ByteRange): Promise<Outcome<Bytes>>;
  openDemuxed(video: number, demuxed: Demuxed): Promise<Outcome<Description>>;
  close(video: number): void;
  sound(call: number, video: number, start: number, end: number): Promise<Outcome<Pcm>>;
  /** The sound's loudest sample, from 0 to 1, in each of `count` equal parts of a stretch. */
  peaks(
    call: number,
    video: number,
    start: number,
    end: number,
    count: number,
  ): Promise<Outcome<Float32Array>>;
  storedPeaks(call: number, video: number): Promise<Outcome<Uint8Array | undefined>>;
  /** The page closes the bitmap. */
  thumbnail(call: number, video: number, frame: number, size: Size): Promise<Outcome<ImageBitmap>>;
  sleep(ms: number): Promise<void>;
  countDecoders(): number;
}

export interface WorkerNotices {
  setLimits(limits: WorkerLimits): void;
  /** The next piece of a read. */
  receive(read: number, piece: Bytes): void;
  endRead(read: number, outcome: Outcome<void>): void;
  order(video: number, lane: number, order: Order): void;
  closeLane(video: number, lane: number): void;
  /** Has previews made for a player, until its `endDrag`. */
  drag(video: number, player: number, drag: Drag): void;
  endDrag(video: number, player: number): void;
  /** The page has dropped a preview, which may be made again. */
  forgetPreview(video: number, frame: number): void;
  cancel(call: number): void;
}

export interface PageNotices {
  /** The bytes go to `receive` as they come. */
  read(video: number, read: number, range: ByteRange): void;
  cancelRead(read: number): void;
  /** The page closes the preview. */
  preview(video: number, frame: number, preview: VideoFrame): void;
  /** The page closes the frame. */
  frame(lane: number, picture: number, frame: VideoFrame, origin: FrameOrigin): void;
  failure(lane: number, picture: number, failure: Failure): void;
}
