import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { fc, upTo } from '../../test/support/checks.js';
import { chooseRate, perSecond } from './frame-rate.js';

describe('the frame rate', () => {
  it('stays the true one through millisecond timestamps and a false header', async () => {
    const rates = fc.constantFrom(
      1,
      7,
      12.5,
      24_000 / 1001,
      25,
      30_000 / 1001,
      30,
      60_000 / 1001,
      120,
    );
    await fc.assert(
      fc.property(
        rates,
        fc.integer({ min: 300, max: 3000 }),
        fc.nat(99_999),
        (fps, count, start) => {
          const times = upTo(count).map((n) => Math.round(start + (n * 1000) / fps) / 1000);
          assert.equal(perSecond(chooseRate(times, [1000, 1], 0.001).rate), fps);
        },
      ),
    );
  });

  it('is a usual one of at most 120 for any timestamps that are not steady', async () => {
    await fc.assert(
      fc.property(fc.array(fc.integer({ min: 0, max: 5000 })), (gaps) => {
        let now = 0;
        const { rate, steady } = chooseRate(
          [0, ...gaps].map((ms) => (now += ms / 1000)),
          [0, 0],
          0.001,
        );
        assert.ok(perSecond(rate) <= 120 && perSecond(rate) >= (steady ? 0.5 : 10));
      }),
    );
  });

  it('halves 240 fps, and keeps the motion of a screen capture that mostly stands still', () => {
    assert.deepEqual(
      chooseRate(
        upTo(99).map((n) => n / 240),
        [240, 1],
        1e-5,
      ).rate,
      [120, 1],
    );
    const capture = [...upTo(10).map((n) => n / 60), ...upTo(40).map((n) => n + 1)];
    assert.deepEqual(chooseRate(capture, [1, 1], 1e-5).rate, [60, 1]);
  });
});
