import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { applyEdits } from './edits.js';

/** Twenty pictures, ten ticks apart. */
const times = Float64Array.from(upTo(20), (n) => n * 10);

function show(edits, { first = 0, precision = 1 } = {}) {
  const { pictures, starts, origin } = applyEdits(times, 200, first, { edits, precision });
  return { pictures: [...pictures], starts: [...starts], origin };
}

describe('an edit list', () => {
  it('shows the pictures that start inside an edit, and cuts the last one short', () => {
    expect(show([{ at: 100, from: 15, to: 44 }])).to.eql({
      pictures: [2, 3, 4],
      starts: [0, 10, 20, 24],
      origin: 105,
    });
  });

  it('does not cut a frame short for the rounding of its own length', () => {
    expect(show([{ at: 0, from: 0, to: 18 }], { precision: 3 }).starts).to.eql([0, 10, 20]);
  });

  it('shows the one picture that an edit lies inside', () => {
    expect(show([{ at: 0, from: 32, to: 37 }])).to.eql({
      pictures: [3],
      starts: [0, 5],
      origin: 0,
    });
  });

  it('is ignored when it selects nothing', () => {
    expect(show([{ at: 0, from: 900, to: 950 }]).pictures).to.eql(upTo(20));
  });

  it('always gives decodable frames with rising times from 0', async () => {
    const entries = fc.array(
      fc.record({ from: fc.nat(220), length: fc.nat(120), gap: fc.nat(30) }),
    );
    await fc.assert(
      fc.property(entries, fc.nat(19), (list, first) => {
        let end = 0;
        const edits = list.map(({ from, length, gap }) => ({
          at: (end += gap + length) - length,
          from,
          to: from + length,
        }));
        const { pictures, starts } = show(edits, { first });
        expect(starts)
          .to.have.length(pictures.length + 1)
          .and.to.include(0);
        expect(
          pictures.every((picture, n) => picture >= first && starts[n] < starts[n + 1]),
        ).to.equal(true);
      }),
    );
  });
});
