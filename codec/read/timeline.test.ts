import { expect } from 'chai';
import { fc, upTo } from '../../test/support/checks.js';
import { Timeline } from './timeline.js';

function timelineOf(timescale, lengths) {
  let clock = 0;
  const starts = Float64Array.from([0, ...lengths.map((length) => (clock += length))]);
  const pictures = Uint32Array.from(lengths.keys());
  return new Timeline({ timescale, starts, pictures, keyFrames: new Uint32Array() });
}

/** Variable rates, with frames of at least 2 ms. */
const timelines = fc
  .constantFrom(600, 1000, 15_360, 24_000, 30_000, 90_000, 1e7)
  .chain((timescale) =>
    fc
      .array(fc.integer({ min: Math.ceil(timescale / 500), max: timescale }), { minLength: 1 })
      .map((lengths) => timelineOf(timescale, lengths)),
  );

describe('the rule for time', () => {
  it('finds every frame from its start, also when that is rounded to the millisecond', async () => {
    await fc.assert(
      fc.property(timelines, (timeline) =>
        upTo(timeline.frameCount).every((frame) => {
          const start = timeline.startOf(frame);
          const times = [start, Math.round(start * 1000) / 1000, start - 0.0005];
          return times.every((time) => timeline.frameAt(time) === frame);
        }),
      ),
    );
  });

  it('keeps a frame on screen until just over half a millisecond before the next', async () => {
    await fc.assert(
      fc.property(timelines, (timeline) =>
        upTo(timeline.frameCount).every(
          (n) => timeline.frameAt(timeline.startOf(n + 1) - 0.00051) === n,
        ),
      ),
    );
  });

  it('does not drift over three hours at 59.94 fps', () => {
    const timeline = timelineOf(60_000, Array(650_000).fill(1001));
    expect(timeline.frameAt(10_844.15)).to.equal(649_999);
    expect(timeline.frameAt(10_844.149)).to.equal(649_998);
  });

  it('reads 30 fps from timestamps rounded to milliseconds', () => {
    expect(
      timelineOf(
        1000,
        upTo(31).map((n) => (n % 3 ? 33 : 34)),
      ).frameRate,
    ).to.equal(30);
  });
});
