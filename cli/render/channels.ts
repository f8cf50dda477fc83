// Moving bytes out of Chrome is the slow part, so alpha is sent only if needed, and 8-bit frames are widened here in Node.

/** Converts 8-bit or 16-bit RGBA to RGB in place. */
export function withoutAlpha(
  rgba: Uint8Array<ArrayBuffer>,
  pixels: number,
): Uint8Array<ArrayBuffer> {
  const is8Bit = rgba.length === pixels * 4;
  const channels = is8Bit ? rgba : new Uint16Array(rgba.buffer);
  const done = is8Bit ? packFours(new Int32Array(rgba.buffer)) : 0;
  for (let from = done * 4, to = done * 3; to < pixels * 3; from += 4, to += 3) {
    channels[to] = channels[from];
    channels[to + 1] = channels[from + 1];
    channels[to + 2] = channels[from + 2];
  }
  return rgba.subarray(0, (rgba.length / 4) * 3);
}

/** Packs every four 8-bit pixels into three 32-bit words. Returns the number of pixels packed. */
function packFours(words: Int32Array): number {
  const done = words.length & ~3;
  for (let from = 0, to = 0; from < done; from += 4, to += 3) {
    words[to] = (words[from] & 0xffffff) | (words[from + 1] << 24);
    words[to + 1] = ((words[from + 1] >> 8) & 0xffff) | (words[from + 2] << 16);
    words[to + 2] = ((words[from + 2] >> 16) & 0xff) | (words[from + 3] << 8);
  }
  return done;
}

/** Joins a frame's chunks in `frame`. If they fill only half of it, they are widened from 8 to 16 bits. */
export function assemble(chunks: Uint8Array[], frame: Uint8Array): void {
  const is8Bit = chunks.reduce((sum, { length }) => sum + length, 0) < frame.length;
  const channels = is8Bit ? new Uint16Array(frame.buffer) : frame;
  chunks.reduce((at, chunk) => (channels.set(chunk, at), at + chunk.length), 0);
  if (!is8Bit) return;
  repeatLowBytes(new Int32Array(frame.buffer, 0, frame.length >> 2));
  // With an odd number of channels, the last one was in no pair.
  frame[frame.length - 1] = frame[frame.length - 2];
}

function repeatLowBytes(pairs: Int32Array): void {
  for (let i = 0; i < pairs.length; i++) pairs[i] |= pairs[i] << 8;
}
