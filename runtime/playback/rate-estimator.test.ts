import { expect } from 'chai';
import { fc, upTo } from '../../test/support/checks.js';
import { RateEstimator } from './rate-estimator.js';

/** The motion after each of a host's draws, given as [real time, player's time]. */
function motions(draws, stated) {
  const pace = new RateEstimator();
  pace.start(...draws[0]);
  return draws.map(([now, time]) => (pace.step(now, time), pace.motionAt(now, stated)));
}
const steady = (rate, count = 60) => upTo(count).map((n) => [n / 60, 5 + (rate * n) / 60]);
const heard = (list) => list.map((motion) => motion.audible);

describe('the pace of a driven time', () => {
  it('is heard from 0.9x to 1.1x, at that rate, once a start is no longer trusted', () => {
    for (const rate of [0.25, 0.88, 0.9, 1, 1.05, 1.1, 1.12, 2, -1]) {
      for (const motion of motions(steady(rate)).slice(7)) {
        expect(motion.audible, `${rate}x`).to.equal(rate >= 0.9 && rate <= 1.1);
        expect(motion.rate).to.be.closeTo(rate, 1e-6);
      }
    }
  });

  it('counts a start as 1x for 0.1 s, unless the host states the rate', () => {
    expect(heard(motions(steady(2, 8)))).to.eql(upTo(8).map((n) => n < 6));
    expect(heard(motions(steady(2, 8), 2))).not.to.include(true);
    expect(motions(steady(1.08), 1.08)[0]).to.include({ rate: 1.08, audible: true });
  });

  it('is a still after 0.1 s', () => {
    const draws = [...steady(1, 31), [0.59, 5.5], [0.601, 5.5]];
    expect(heard(motions(draws)).slice(-2)).to.eql([true, false]);
  });

  it('is heard straight after a jump out of play, and not through a scrub', () => {
    const jumped = motions([...steady(1, 30), [0.5, 20]]).at(-1);
    expect(jumped).to.include({ time: 20, audible: true });
    expect(heard(motions(steady(8))).slice(1)).not.to.include(true);
  });

  it('never stutters under fixed 1/60 s steps at uneven draws', async () => {
    const gaps = fc.array(
      fc.oneof(
        { weight: 9, arbitrary: fc.integer({ min: 4, max: 22 }) },
        fc.integer({ min: 30, max: 70 }),
      ),
      { minLength: 100, maxLength: 200 },
    );
    await fc.assert(
      fc.property(gaps, (list) => {
        let now = 0;
        const draws = [0, ...list].map((ms) => [(now += ms / 1000), Math.floor(now * 60) / 60]);
        const all = motions(draws);
        expect(heard(all)).not.to.include(false);
        expect(all.at(-1).time).to.be.closeTo(now - 1 / 120, 0.012);
      }),
    );
  });
});
