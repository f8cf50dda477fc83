import { expect } from 'chai';
import { fc } from '../test/support/checks.js';
import { RESOLUTIONS, takeSize } from './take-size.js';

describe("a take's size", () => {
  it("has the picture's shape", () => {
    const sizeOf = (width, height, resolution) =>
      Object.values(takeSize({ width, height }, resolution));
    expect(sizeOf(640, 360, '4k')).to.eql([3840, 2160]);
    expect(sizeOf(800, 600, '1080p')).to.eql([1440, 1080]);
    expect(sizeOf(1080, 1920, '720p')).to.eql([404, 720]);
    expect(sizeOf(3440, 1440, '4k')).to.eql([3840, 1606]);
    expect(sizeOf(641, 361, 'source')).to.eql([640, 360]);
  });

  it('is even and within what encoders take', async () => {
    const side = fc.integer({ min: 1, max: 9000 });
    await fc.assert(
      fc.property(side, side, fc.constantFrom(...RESOLUTIONS), (w, h, resolution) => {
        const { width, height } = takeSize({ width: w, height: h }, resolution);
        expect(width).to.be.within(16, 3840);
        expect(height).to.be.within(16, 2160);
        expect((width % 2) + (height % 2)).to.equal(0);
      }),
    );
  });
});
