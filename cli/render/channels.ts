// Getting a byte out of Chrome costs more than most of what is done with it. So a frame travels
// without an alpha that nothing needs, and a lone 8-bit sample is widened only on arrival.

/** RGB of RGBA, in the same memory. */
export function withoutAlpha(
  rgba: Uint8Array<ArrayBuffer>,
  pixels: number,
): Uint8Array<ArrayBuffer> {
  const isNarrow = rgba.length === pixels * 4;
  const channels = isNarrow ? rgba : new Uint16Array(rgba.buffer);
  const done = isNarrow ? packFours(new Int32Array(rgba.buffer)) : 0;
  for (let from = done * 4, to = done * 3; to < pixels * 3; from += 4, to += 3) {
    channels[to] = channels[from];
    channels[to + 1] = channels[from + 1];
    channels[to + 2] = channels[from + 2];
  }
  return rgba.subarray(0, (rgba.length / 4) * 3);
}

/** Makes three words of each four 8-bit pixels. Returns how many pixels that has done. */
function packFours(words: Int32Array): number {
  const done = words.length & ~3;
  for (let from = 0, to = 0; from < done; from += 4, to += 3) {
    words[to] = (words[from] & 0xffffff) | (words[from + 1] << 24);
    words[to + 1] = ((words[from + 1] >> 8) & 0xffff) | (words[from + 2] << 16);
    words[to + 2] = ((words[from + 2] >> 16) & 0xff) | (words[from + 3] << 8);
  }
  return done;
}

/** Puts the pieces of a frame together in `frame`, as 16-bit channels if they are half its size. */
export function assemble(pieces: Uint8Array[], frame: Uint8Array): void {
  const isNarrow = pieces.reduce((sum, { length }) => sum + length, 0) < frame.length;
  const channels = isNarrow ? new Uint16Array(frame.buffer) : frame;
  pieces.reduce((at, piece) => (channels.set(piece, at), at + piece.length), 0);
  if (!isNarrow) return;
  repeatLowBytes(new Int32Array(frame.buffer, 0, frame.length >> 2));
  // An odd last channel is in no pair.
  frame[frame.length - 1] = frame[frame.length - 2];
}

function repeatLowBytes(pairs: Int32Array): void {
  for (let i = 0; i < pairs.length; i++) pairs[i] |= pairs[i] << 8;
}
