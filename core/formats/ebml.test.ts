import { expect } from 'chai';
import { fc, upTo } from '../../test/support/checks.js';
import { readElement } from './ebml.js';

it("an element's header gives the size that was written, in any width", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 7 }), fc.maxSafeNat(), (width, number) => {
      const size = number % (2 ** (7 * width) - 1);
      const coded = upTo(width).map((n) => Math.floor((2 ** (7 * width) + size) / 256 ** n) % 256);
      const bytes = Uint8Array.of(0x42, 0x86, ...coded.reverse());
      expect(readElement(bytes)).to.eql({ id: 0x4286, headerSize: 2 + width, size });
      expect(readElement(bytes.subarray(0, -1))).to.equal(undefined);
    }),
  );
});
