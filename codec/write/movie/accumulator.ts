import type { Size } from '../../../core/size.js';

/** What the samples of a movie's frame add up to. */
export interface FrameFormat extends Size {
  /** Bits for each of red, green, blue and alpha. */
  depth: 8 | 16;
  /** Whether transparency is kept. The colours are then not premultiplied. */
  alpha: boolean;
  /** Whether values are averaged and stored as they are, and not as light. */
  data: boolean;
}

/** 8-bit sRGB at the movie's size, or premultiplied linear RGBA. */
export type Sample = VideoFrame | Float32Array;

/** Averages samples in linear light and in floating point. */
export interface Accumulator {
  /** Calls `release` once it has no more need of the sample, which the caller closes. */
  add(sample: Sample, release: () => void): Promise<void>;
  /** The mean of the samples since the last call. It rejects if a GPU device was lost. */
  average(): Promise<Uint8Array<ArrayBuffer>>;
  /** Forgets those samples. */
  clear(): void;
}

export const bytesIn = ({ width, height, depth }: FrameFormat): number =>
  (width * height * depth) / 2;
