import { expect } from 'chai';
import { fc, upTo } from '../../test/support/checks.js';
import { FrameNumberer } from './frame-numberer.js';

describe('FrameNumberer', () => {
  function numberFrames(fps, times) {
    const gaps = { idle: [], missed: [] };
    const numberer = new FrameNumberer(fps, {
      idle: (n) => gaps.idle.push(n),
      missed: (n) => gaps.missed.push(n),
    });
    numberer.run(times[0]);
    const placed = times.map((time) => (numberer.advance(time, 0.03), numberer.place(time)));
    return { numberer, placed, ...gaps };
  }

  it('makes 2 s of 120 pictures at 60 fps', () => {
    const { numberer, placed } = numberFrames(
      60,
      upTo(120).map((n) => 5 + n / 60),
    );
    numberer.hold(5 + 119.2 / 60);
    expect([placed, numberer.length]).to.eql([upTo(120), 120]);
  });

  it('fills every frame from any screen that is fast enough, with a picture that is near its time', async () => {
    const jitters = fc.array(fc.double({ min: 0, max: 0.002, noNaN: true }), {
      minLength: 200,
      maxLength: 200,
    });
    await fc.assert(
      fc.property(
        fc.constantFrom(30, 60),
        fc.constantFrom(60, 75, 90, 120, 144, 165),
        jitters,
        (fps, hertz, late) => {
          const times = late.map((by, n) => n / hertz + by);
          const { placed, missed, idle } = numberFrames(fps, times);
          expect([...missed, ...idle]).to.eql([]);
          placed.forEach(
            (index, n) =>
              index === undefined ||
              expect(index).to.be.closeTo((times[n] - times[0]) * fps, 0.651),
          );
        },
      ),
    );
  });

  it('tells a busy page from a source that draws nothing', () => {
    const { numberer, missed, idle } = numberFrames(60, [0, 1 / 60, 4 / 60]);
    for (const n of [5, 6]) numberer.advance(n / 60, 0.03);
    expect([numberer.place(7 / 60), missed, idle]).to.eql([7, [2, 3], [5, 6]]);
  });
});
