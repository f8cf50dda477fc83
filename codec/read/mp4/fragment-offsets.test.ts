import { expect } from 'chai';
import { fc } from '../../../test/support/checks.js';
import { offsetsInSidx } from './fragment-offsets.js';

describe('a segment index', () => {
  it('gives no more offsets than it has room for, whatever its bytes', async () => {
    await fc.assert(
      fc.property(fc.uint8Array({ maxLength: 200, size: 'max' }), (bytes) => {
        expect(offsetsInSidx(bytes, 0).length).to.be.at.most(bytes.length / 12);
      }),
    );
  });
});
