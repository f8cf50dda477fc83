/** All the pictures that one reader is waiting for. Each order replaces the previous one. */
export interface DecodeOrder {
  /** The most urgent first. */
  pictures: number[];
  /** The pictures that the previous order did not have, and whether each is to be copied. */
  added: [picture: number, copy: boolean][];
  /** Whether someone is waiting for the first picture. If not, it is only being prefetched. */
  urgent: boolean;
  /** Whether later pictures are likely to be ordered next. */
  forwards: boolean;
  /** Whether the reader is moving through the video, which gives it priority for a decoder. */
  playing: boolean;
  /**
   * Prefers a software decoder: 'software' for its smaller frames, 'stills' for low latency on single pictures, and
   * 'planar' for frames whose planes can be read.
   */
  decoder?: 'software' | 'stills' | 'planar';
}

export interface FrameOrigin {
  /** Unless it is a copy, a frame holds one of its decoder's buffers. */
  copied: boolean;
  /** Whether the decoder keeps its frames on the GPU, where a copy takes four bytes a pixel. */
  onGpu: boolean;
}
