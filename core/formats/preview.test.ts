import { expect } from 'chai';
import { fc } from '../../test/support/checks.js';
import { readPreviewHeader, storedOrder, writePreviewHeader } from './preview.js';

describe("a preview's order", () => {
  it('holds each frame once, and at most 1024 keyframes first, of which any start spans the video', async () => {
    const property = fc.property(fc.integer({ min: 1, max: 60_000 }), fc.nat(), (frames, n) => {
      const { coarse, rest } = storedOrder({ frames, gopFrames: 15 });
      expect([new Set([...coarse, ...rest]).size, coarse.length + rest.length]).to.eql([
        frames,
        frames,
      ]);
      expect(coarse.every((frame) => frame % 15 === 0 && frame < frames)).to.equal(true);
      expect(coarse.length).to.be.within(Math.min(512, frames / 15), 1024);
      const start = coarse.slice(0, 1 + (n % coarse.length)).sort((a, b) => a - b);
      const gaps = start.map((frame, i) => (start[i + 1] ?? frames) - frame);
      expect(Math.max(...gaps)).to.be.at.most((4 * frames) / start.length);
    });
    await fc.assert(property, { numRuns: 60 });
  });

  it('is the one that version 1 states', () => {
    expect(storedOrder({ frames: 11, gopFrames: 2 })).to.eql({
      coarse: [0, 8, 4, 2, 6, 10],
      rest: [1, 3, 5, 7, 9],
    });
  });
});

describe("a preview's header", () => {
  it('is not read in another version, or when it is cut short', () => {
    const header = {
      frames: 90,
      gopFrames: 15,
      width: 320,
      height: 180,
      avcCBytes: 40,
      peaks: 300,
    };
    const bytes = writePreviewHeader(header);
    expect(readPreviewHeader(bytes)).to.eql(header);
    expect(readPreviewHeader(bytes.with(7, 2))).to.equal(undefined);
    expect(readPreviewHeader(bytes.subarray(0, 31))).to.equal(undefined);
  });
});
