import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { BT709 } from '../../colour.js';
import { BitReader } from '../../read/bitstream/bit-reader.js';
import { golombDigits, nalFromDigits } from '../../read/bitstream/digits.js';
import { closedEnds } from '../../read/copy/packet-copier.js';
import { renumberSlice } from './h264-ids.js';
import { ParameterSetTable } from './parameter-set-table.js';

/** Bits with long runs of zeros, which need emulation prevention. */
const body = fc
  .array(fc.constantFrom('0'.repeat(16), '00000000', '0', '1', '11', '00000011'), { maxLength: 60 })
  .map((parts) => `${parts.join('')}1`);

describe('joining H.264 streams', () => {
  it('gives a slice the bytes that it would have had under its new id', async () => {
    const ids = fc.constantFrom([0, 15], [0, 30], [1, 31], [17, 0], [3, 63]);
    await fc.assert(
      fc.property(fc.nat(36_000), fc.nat(9), ids, body, (macroblock, type, [from, to], rest) => {
        const slice = (id) =>
          nalFromDigits(0x65, [macroblock, type, id].map(golombDigits).join('') + rest);
        expect(renumberSlice(slice(from), () => to)).to.eql(slice(to));
      }),
      { numRuns: 2000 },
    );
  });

  it('gives every stream ids of its own, and keeps some for the encoder', () => {
    const table = new ParameterSetTable(BT709);
    // A Baseline SPS of some level, and a PPS that names it.
    const setsOf = (level) => ({
      sps: [Uint8Array.of(0x67, 66, 0xc0, level, 0xda, 0x05, 0x06, 0x64)],
      pps: [Uint8Array.of(0x68, 0xce, 0x3c, 0x80)],
    });
    const copied = upTo(20).map((level) => table.admit(setsOf(level + 10), 4));
    const streams = [...copied, ...upTo(4).map((level) => table.admit(setsOf(level + 40)))].filter(
      Boolean,
    );
    const ids = streams.map(({ sps, pps }) => {
      const bits = new BitReader(pps[0].subarray(1));
      return [bits.golomb(), bits.golomb(), new BitReader(sps[0].subarray(4)).golomb()];
    });
    expect(ids).to.eql(upTo(17).map((n) => [n && n + 14, n, n]));
    expect([copied.filter(Boolean).length, table.admit(setsOf(10))]).to.eql([13, streams[0]]);
  });

  it('cuts a stream only where no earlier sample needs a later one', async () => {
    const order = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1 }).map((runs) => {
      let next = 1;
      return [
        0,
        ...runs.flatMap((run) => [(next += run) - 1, ...upTo(run - 1).map((n) => next - run + n)]),
      ];
    });
    await fc.assert(
      fc.property(order, fc.nat(), (pictureOf, n) => {
        const limit = 1 + (n % pictureOf.length);
        const closed = upTo(limit)
          .map((end) => end + 1)
          .filter((end) => Math.max(...pictureOf.slice(0, end)) === end - 1);
        expect(closedEnds({ pictureOf, size: pictureOf.map(() => 1) }, 0, limit)).to.eql(closed);
      }),
    );
  });
});
