import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import * as fc from 'fast-check';
import { assemble, withoutAlpha } from './channels.js';

describe('a frame on its way to ffmpeg', () => {
  for (const [Channels, scale] of [
    [Uint8Array, 257],
    [Uint16Array, 1],
  ]) {
    it(`arrives as 16-bit RGB from a ${Channels.name}, at any size and in any pieces`, async () => {
      const channel = fc.nat(65_535 / scale);
      const pixels = fc.array(fc.tuple(channel, channel, channel, channel), { minLength: 1 });
      const arrives = fc.property(pixels, fc.nat(60), (rgba, cut) => {
        const sent = withoutAlpha(new Uint8Array(Channels.from(rgba.flat()).buffer), rgba.length);
        const frame = new Uint8Array(rgba.length * 6).fill(99);
        assemble([sent.subarray(0, cut), sent.subarray(cut)], frame);
        assert.deepEqual(
          [...new Uint16Array(frame.buffer)],
          rgba.flatMap((pixel) => pixel.slice(0, 3).map((value) => value * scale)),
        );
      });
      await fc.assert(arrives, { seed: 1 });
    });
  }
});
