// Getting a byte out of Chrome costs more than most of what is done with it. So a frame travels
// without an alpha that nothing needs, and a lone 8-bit sample is widened only on arrival.

/** RGB of RGBA. */
export function withoutAlpha(
  rgba: Uint8Array<ArrayBuffer>,
  pixels: number,
): Uint8Array<ArrayBuffer> {
  const Channels = rgba.length === pixels * 4 ? Uint8Array : Uint16Array;
  const channels = new Channels(rgba.buffer);
  for (let from = 0, to = 0; to < pixels * 3; from += 4, to += 3) {
    channels[to] = channels[from];
    channels[to + 1] = channels[from + 1];
    channels[to + 2] = channels[from + 2];
  }
  return rgba.subarray(0, (rgba.length / 4) * 3);
}

/** Puts the pieces of a frame together in `frame`, as 16-bit channels if they are half its size. */
export function assemble(pieces: Uint8Array[], frame: Uint8Array): void {
  const isNarrow = pieces.reduce((sum, { length }) => sum + length, 0) < frame.length;
  const wide = new Uint16Array(frame.buffer, 0, frame.length >> 1);
  let at = 0;
  for (const piece of pieces) {
    if (isNarrow) for (let i = 0; i < piece.length; i++) wide[at + i] = piece[i] * 257;
    else frame.set(piece, at);
    at += piece.length;
  }
}
