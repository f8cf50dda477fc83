import { expect } from 'chai';
import { fc } from '../../test/support/checks.js';
import * as free from './free-clock.js';

/** Sixty-fourths, so that the arithmetic is exact. */
const sixtyFourths = (min, max) => fc.integer({ min: min * 64, max: max * 64 }).map((n) => n / 64);
const clips = fc.record({ duration: sixtyFourths(1 / 64, 10), loop: fc.boolean() });
const rates = fc.constantFrom(-8, -1, -0.25, 0, 0.5, 1, 2);
const steps = fc.array(sixtyFourths(0, 3), { maxLength: 20 });

function runFor(clock, seconds, clip) {
  let now = 0;
  const started = free.start(clock, now);
  return seconds.reduce((each, step) => free.advance(each, (now += step), clip), started);
}

describe('a free clock', () => {
  it('is at rate × time however that is cut into steps, wrapping in a loop and stopping otherwise', async () => {
    await fc.assert(
      fc.property(clips, rates, steps, (clip, rate, seconds) => {
        const from = clip.duration / 2;
        const clock = runFor(
          free.seek(free.withRate(free.NEW_CLOCK, rate), from, clip),
          seconds,
          clip,
        );
        const total = from + rate * seconds.reduce((sum, step) => sum + step, 0);
        const isOutside = total < 0 || total >= clip.duration;
        expect(clock.state).to.equal(isOutside && !clip.loop ? 'ended' : 'running');
        expect(clock.time).to.be.within(0, clip.duration);
        if (clip.loop) expect(clock.time + clock.laps * clip.duration).to.equal(total);
        else expect(clock.time).to.equal(Math.max(0, Math.min(total, clip.duration)));
      }),
    );
  });

  it('is paused from a pause until a resume or a restart, and moves only while it runs', async () => {
    const actions = fc.array(
      fc.constantFrom('start', 'hold', 'pause', 'resume', 'restart', 'seek', 'advance', 'withRate'),
      { size: 'large' },
    );
    await fc.assert(
      fc.property(clips, rates, actions, (clip, rate, names) => {
        let [clock, now, paused] = [free.NEW_CLOCK, 0, false];
        for (const name of names) {
          const before = clock;
          const args = {
            start: [now],
            advance: [(now += 1), clip],
            seek: [now % 4, clip],
            restart: [clip],
            withRate: [rate],
          };
          clock = free[name](clock, ...(args[name] ?? []));
          paused = name === 'pause' || (paused && name !== 'resume' && name !== 'restart');
          expect(free.isPaused(clock)).to.equal(paused);
          const mayMove =
            name === 'advance' ? before.state === 'running' : name === 'seek' || name === 'restart';
          if (!mayMove) expect(clock.time).to.equal(before.time);
          if (name === 'seek' || name === 'restart')
            expect(clock.state).to.be.oneOf(['waiting', 'paused']);
        }
      }),
    );
  });
});
