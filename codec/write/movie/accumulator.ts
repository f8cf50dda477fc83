import type { Size } from '../../../core/size.js';

/** The pixel format of a movie's frames, each of which is the average of its samples. */
export interface FrameFormat extends Size {
  /** Bits for each of red, green, blue and alpha. */
  depth: 8 | 16;
  /** Whether transparency is kept. The colours are then not premultiplied. */
  alpha: boolean;
  /** Whether pixels are data, such as depth or normals, and so are averaged and stored without the sRGB curve. */
  data: boolean;
}

/** 8-bit sRGB at the movie's size, or premultiplied linear RGBA. */
export type Sample = VideoFrame | Float32Array;

/** Averages samples in linear light and in floating point. */
export interface Accumulator {
  /** Calls `release` once the sample has been read. The caller then closes the sample. */
  add(sample: Sample, release: () => void): Promise<void>;
  /** The mean of the samples since the last call. It rejects if a GPU device was lost. */
  average(): Promise<Uint8Array<ArrayBuffer>>;
  /** Discards the samples that were added since the last `average`. */
  clear(): void;
}

export const bytesIn = ({ width, height, depth }: FrameFormat): number =>
  (width * height * depth) / 2;
