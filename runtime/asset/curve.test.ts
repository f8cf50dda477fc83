import { expect } from 'chai';
import { fc } from '../../test/support/checks.js';
import { playToEnd, removeKey, setKey, timeOnCurve } from './curve.js';

const curveOf = (...keys) =>
  keys.reduce((curve, [at, time, ease]) => setKey(curve, { at, time, ease }), []);

describe('a time curve', () => {
  it('holds outside its keys, and goes between them by their ease', () => {
    const quarterWay = {
      step: 2,
      linear: 3,
      'ease-in': 2.25,
      'ease-out': 3.75,
      'ease-in-out': 2.625,
    };
    for (const [ease, time] of Object.entries(quarterWay)) {
      const curve = curveOf([5, 6], [1, 2, ease]);
      expect([0, 2, 5, 9].map((at) => timeOnCurve(curve, at))).to.eql([2, time, 6, 6]);
    }
  });

  it('has one key per moment, however that was computed', () => {
    const curve = curveOf([0, 0, 'step'], [0.1 + 0.2, 1], [0.3, 2]);
    expect(curve.map((key) => key.time)).to.eql([0, 2]);
    expect(timeOnCurve(curve, 0.7 - 0.4)).to.equal(2);
    expect(removeKey(curve, 0.1 + 0.2)).to.have.length(1);
  });
});

describe('1x to the end', () => {
  it('ends a 57.27 s clip at 10 fps on frame 572, at 57.2 s', () => {
    const { curve, endFrame } = playToEnd([], { frame: 0, fps: 10, duration: 57.27 });
    expect(endFrame).to.equal(572);
    expect(curve).to.eql([
      { at: 0, time: 0, ease: 'linear' },
      { at: 57.2, time: 57.2, ease: 'step' },
    ]);
  });

  it('makes the first key linear, drops the keys between and keeps the rest', () => {
    const before = curveOf([0, 0], [1, 2, 'step'], [2, 0], [9, 1]);
    const { curve } = playToEnd(before, { frame: 10, fps: 10, duration: 4 });
    expect(curve).to.eql(curveOf([0, 0], [1, 2], [2.9, 3.9, 'step'], [9, 1]));
  });

  it('gives the reason when it cannot apply', () => {
    const from = (time, fps = 10) =>
      playToEnd(curveOf([0, time]), { frame: 3, fps, duration: 4 }).reason;
    expect(from(4)).to.match(/frame 3 .* past its end/);
    expect(from(3.95)).to.match(/less than a frame/);
    expect(from(0, 0)).to.match(/frame rate/);
  });

  it('never wraps round, and leaves no whole frame unplayed', async () => {
    const rates = fc.constantFrom(10, 24_000 / 1001, 30, 30_000 / 1001, 60);
    await fc.assert(
      fc.property(rates, fc.nat(999), fc.integer({ min: 200, max: 99_000 }), (fps, frame, ms) => {
        const { curve, endFrame } = playToEnd([], { frame, fps, duration: ms / 1000 });
        const last = timeOnCurve(curve, endFrame / fps);
        expect(last).to.be.closeTo((endFrame - frame) / fps, 1e-9);
        expect(ms / 1000 - last).to.be.within(0.00051, 1 / fps + 0.0011);
      }),
    );
  });
});
