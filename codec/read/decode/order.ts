/** All that one reader is waiting for. It replaces the order before. */
export interface DecodeOrder {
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
