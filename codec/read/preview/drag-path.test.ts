import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { framesOnPath } from './drag-path.js';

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

  it('stays inside the clip', async () => {
    const numbers = fc.tuple(
      fc.nat(5999),
      fc.nat(5999),
      fc.double({ min: -99, max: 99, noNaN: true }),
      fc.boolean(),
    );
    await fc.assert(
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
