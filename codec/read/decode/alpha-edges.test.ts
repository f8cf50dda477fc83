import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { straightenAlpha } from './alpha-edges.js';

describe("a frame's edges", () => {
  it('get colour only where nothing can be seen, and there from a neighbour', async () => {
    const picture = fc.record({
      width: fc.integer({ min: 1, max: 50 }),
      height: fc.integer({ min: 1, max: 40 }),
      spots: fc.array(fc.tuple(fc.nat(), fc.integer({ min: 4, max: 255 })), { maxLength: 12 }),
    });
    await fc.assert(
      fc.property(picture, ({ width, height, spots }) => {
        const [luma, chroma] = [width * height, Math.ceil(width / 2) * Math.ceil(height / 2)];
        const bytes = new Uint8Array(2 * (luma + chroma));
        const alpha = bytes.subarray(luma + 2 * chroma);
        for (const [at, value] of spots) [alpha[at % luma], bytes[at % luma]] = [value, 200];
        const before = [...alpha];
        straightenAlpha(bytes.buffer, { width, height }, false);

        const seen = upTo(luma).filter((at) => before[at] > 0);
        const touches = (a, b) =>
          Math.abs((a % width) - (b % width)) < 2 &&
          Math.abs(Math.floor(a / width) - Math.floor(b / width)) < 2;
        const expected = upTo(luma).map((at) => (seen.some((spot) => touches(at, spot)) ? 200 : 0));
        expect(bytes.subarray(0, luma).join()).to.equal(expected.join());
        const changed = upTo(luma).filter((at) => alpha[at] !== before[at]);
        expect(changed.every((at) => before[at] === 0 && alpha[at] === 3 && expected[at])).to.equal(
          true,
        );
      }),
    );
  });
});
