import { expect } from 'chai';
import { fc, upTo } from '../../test/support/checks.js';
import { rounded } from '../../test/support/rounded.js';
import { jittersFor, shutterIntervalOf, timeIn } from './shutter.js';

describe('a shutter', () => {
  it('is centred on the frame, or opens or closes there', () => {
    const times = (shutterPhase) =>
      upTo(2).map((sample) =>
        timeIn(shutterIntervalOf(10, { fps: 10, shutter: 0.4, shutterPhase }, []), sample, 2),
      );
    expect(rounded(['centred', 'opening', 'closing'].flatMap(times))).to.eql([
      0.99, 1.01, 1.01, 1.03, 0.97, 0.99,
    ]);
  });

  it('never straddles a cut, or time 0', async () => {
    const cuts = fc
      .array(fc.nat(2000), { maxLength: 30 })
      .map((all) => all.sort((a, b) => a - b).map((ms) => ms / 1000));
    const plans = fc.record({
      fps: fc.constantFrom(1, 24, 30000 / 1001),
      shutter: fc.constantFrom(0, 0.5, 1),
      shutterPhase: fc.constantFrom('centred', 'opening', 'closing'),
    });
    await fc.assert(
      fc.property(fc.nat(50), plans, cuts, (frame, plan, cuts) => {
        const opening = shutterIntervalOf(frame, plan, cuts);
        const times = [opening.time, ...upTo(4).map((sample) => timeIn(opening, sample, 4))];
        for (const time of times)
          expect([time >= 0, cuts.filter((cut) => cut <= time).length]).to.eql([
            true,
            opening.shot,
          ]);
      }),
    );
  });

  it('has distinct jitters that do not shift the picture', () => {
    for (const count of [1, 2, 3, 8, 100]) {
      const jitters = jittersFor(count);
      expect(new Set(jitters.map(String)).size).to.equal(count);
      for (const axis of ['x', 'y']) {
        expect(jitters.reduce((sum, jitter) => sum + jitter[axis], 0) / count).to.be.closeTo(
          0,
          0.001,
        );
        for (const jitter of jitters) expect(jitter[axis]).to.be.within(-0.5, 0.5);
      }
    }
  });
});
