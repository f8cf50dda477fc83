import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { BT709 } from '../../colour.js';
import { blend, newPlanes, readPlanes } from './planes.js';

const SIZE = { width: 4, height: 2 };

async function planesOf(format, samples, fields = {}) {
  const frame = new VideoFrame(samples, {
    format,
    codedWidth: 4,
    codedHeight: 2,
    colorSpace: BT709,
    timestamp: 0,
    ...fields,
  });
  const planes = newPlanes(SIZE);
  await readPlanes(frame, planes, BT709);
  frame.close();
  return [...planes];
}

describe("an export's planes", () => {
  const luma = upTo(8).map((n) => 10 * n);

  it("come from a hardware decoder's NV12, and from 4:2:2, 4:4:4 and 10 bits", async () => {
    const expected = [...luma, 100, 110, 200, 210];
    const full = [98, 102, 108, 112, 99, 101, 110, 110];
    expect(await planesOf('NV12', Uint8Array.of(...luma, 100, 200, 110, 210))).to.eql(expected);
    expect(
      await planesOf('I422', Uint8Array.of(...luma, 98, 108, 102, 112, 200, 210, 200, 210)),
    ).to.eql(expected);
    expect(
      await planesOf('I444', Uint8Array.of(...luma, ...full, ...full.map((u) => u + 100))),
    ).to.eql(expected);
    expect(
      await planesOf(
        'I420P10',
        Uint16Array.from(expected, (value) => value * 4 + 1),
      ),
    ).to.eql(expected);
  });

  it('are mixed within a level of the exact sum', async () => {
    const bytes = fc.uint8Array({ minLength: 12, maxLength: 12 });
    await fc.assert(
      fc.property(
        bytes,
        bytes,
        fc.double({ min: 0, max: 1, noNaN: true }),
        (below, above, alpha) => {
          const mixed = below.slice();
          blend(mixed, above.slice(), alpha);
          mixed.forEach((value, i) =>
            expect(value).to.be.closeTo(below[i] + (above[i] - below[i]) * alpha, 1),
          );
        },
      ),
    );
  });
});
