import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { nearestFirst } from '../../../core/numbers.js';
import {
  readPreviewHeader,
  storedOrder,
  writePreviewHeader,
} from '../../../core/formats/preview.js';
import { offsetsInSidx } from '../mp4/fragment-offsets.js';
import { framesOnPath } from './drag-path.js';

describe("a preview's order", () => {
  it('holds each frame once, and at most 1024 keyframes first, of which any start spans the video', () => {
    const property = fc.property(fc.integer({ min: 1, max: 60_000 }), fc.nat(), (frames, n) => {
      const { coarse, rest } = storedOrder({ frames, groupFrames: 15 });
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
    fc.assert(property, { numRuns: 60 });
  });

  it('is the one that version 1 states', () => {
    expect(storedOrder({ frames: 11, groupFrames: 2 })).to.eql({
      coarse: [0, 8, 4, 2, 6, 10],
      rest: [1, 3, 5, 7, 9],
    });
  });
});

describe("a preview's header", () => {
  it('is not read in another version, or when it is cut short', () => {
    const header = {
      frames: 90,
      groupFrames: 15,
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

describe("a drag's path", () => {
  const keyFrames = Uint32Array.from(upTo(100), (n) => n * 60);
  const drag = { frame: 600, moving: true, first: 0, last: 5999 };

  it('leads to the keyframes ahead of the pointer, by the time that they take', () => {
    const stills = { keyFrames, everyFrame: false };
    expect(framesOnPath({ ...drag, velocity: 3.6 }, stills, 100, 3)).to.eql([960, 1020, 1080]);
    expect(framesOnPath({ ...drag, velocity: -1 }, stills, 50, 4)).to.eql([540, 480]);
  });

  it('takes single frames from an embedded preview while the drag is slow', () => {
    const stills = { keyFrames, everyFrame: true };
    expect(framesOnPath({ ...drag, velocity: 0.3 }, stills, 10, 2)).to.eql([603, 608]);
  });

  it('stays inside the clip', () => {
    const numbers = fc.tuple(
      fc.nat(5999),
      fc.nat(5999),
      fc.double({ min: -99, max: 99, noNaN: true }),
      fc.boolean(),
    );
    fc.assert(
      fc.property(numbers, ([a, b, velocity, everyFrame]) => {
        const [first, last] = [Math.min(a, b), Math.max(a, b)];
        const frames = framesOnPath(
          { frame: a, velocity, first, last },
          { keyFrames, everyFrame },
          30,
          8,
        );
        return frames.every((frame) => frame >= first && frame <= last);
      }),
    );
  });
});

describe('the nearest first', () => {
  it('orders a list as sorting by distance does', () => {
    fc.assert(
      fc.property(fc.uniqueArray(fc.nat(99)), fc.nat(99), (list, value) => {
        list.sort((a, b) => a - b);
        const sorted = list.toSorted((a, b) => Math.abs(a - value) - Math.abs(b - value));
        expect([...nearestFirst(list, value)]).to.eql(sorted);
      }),
    );
  });
});

describe('a segment index', () => {
  it('gives no more offsets than it has room for, whatever its bytes', () => {
    fc.assert(
      fc.property(fc.uint8Array({ maxLength: 200, size: 'max' }), (bytes) => {
        expect(offsetsInSidx(bytes, 0).length).to.be.at.most(bytes.length / 12);
      }),
    );
  });
});
