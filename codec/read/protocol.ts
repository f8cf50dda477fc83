// What the page and the decoding worker say to each other. Videos and lanes go by numbers that
// the page chooses, so that every message takes one of two ports and keeps its order.

import type { Failure, Outcome } from '../outcome.js';
import type { Bytes } from './bytes/byte-source.js';
import type { TimelineData } from './timeline.js';

export interface Description {
  width: number;
  height: number;
  hasAudio: boolean;
  timeline: TimelineData;
}

/** All that one reader is waiting for. It replaces the order before. */
export interface Order {
  /** The most urgent first. */
  pictures: number[];
  /** Those that the last order did not have, and whether each is to be copied. */
  added: [picture: number, copy: boolean][];
  /** Whether later pictures are likely to be ordered next. */
  onward: boolean;
  /** Whether the reader is on the move, and so has first claim to a decoder. */
  playing: boolean;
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

export interface WorkerSide {
  connect(page: PageSide): void;
  setLimits(limits: WorkerLimits): void;
  /** Opens a Blob, or a file of the given size that the page reads. */
  open(video: number, file: Blob | number): Promise<Outcome<Description>>;
  order(video: number, lane: number, order: Order): void;
  closeLane(video: number, lane: number): void;
  close(video: number): void;
  sound(video: number, start: number, end: number): Promise<Outcome<Pcm>>;
  /** The sound's loudest sample, from 0 to 255, in each of `count` equal parts of a stretch. */
  peaks(video: number, start: number, end: number, count: number): Promise<Outcome<Uint8Array>>;
  /** The page closes the bitmap. */
  thumbnail(video: number, picture: number, height: number): Promise<Outcome<ImageBitmap>>;
  sleep(ms: number): Promise<void>;
  countDecoders(): number;
}

export interface PageSide {
  read(video: number, start: number, end: number): Promise<Outcome<Bytes>>;
  /** The page closes the frame. */
  frame(lane: number, picture: number, frame: VideoFrame, copied: boolean): void;
  failure(lane: number, picture: number, failure: Failure): void;
}
