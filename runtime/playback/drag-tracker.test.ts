import { expect } from 'chai';
import { fc } from '../../test/support/checks.js';
import { DragTracker } from './drag-tracker.js';

/** Moves through `times`, `pause` milliseconds apart. */
function after(times, { pause = 1000 / 60, rate = 30, answered = false } = {}) {
  const tracker = new DragTracker();
  for (const [n, time] of times.entries()) {
    tracker.move({ at: n * pause, time, frame: Math.floor(time * rate) });
    if (answered) tracker.answered();
  }
  return tracker;
}

describe('a drag', () => {
  it('starts when jumps have gone unanswered for two draws', () => {
    expect([3, 4].map((n) => after([0, 2, 4, 6].slice(0, n)).dragging)).to.eql([false, true]);
    expect(after([0, 2, 4, 6, 8], { answered: true }).dragging).to.equal(false);
  });

  it('is never play of up to 8x, at any rate of draws or frames, even with no frame coming', async () => {
    const speed = fc.double({ min: -8, max: 8, noNaN: true });
    const rates = fc.record({
      pause: fc.integer({ min: 4, max: 120 }),
      rate: fc.integer({ min: 1, max: 120 }),
    });
    await fc.assert(
      fc.property(speed, rates, (times, { pause, rate }) => {
        const moves = Array.from({ length: 30 }, (_, n) => 500 + (n * pause * times) / 1000);
        return !after(moves, { pause, rate }).dragging;
      }),
    );
  });

  it('is not a run of steps through a video of one frame a second, or one jump in a play', () => {
    expect(after([0, 1, 2, 3, 4, 5], { rate: 1 }).dragging).to.equal(false);
    expect(after([0, 0.04, 50, 50.04, 50.08, 50.12]).dragging).to.equal(false);
  });

  it('ends once the time has slowed or stopped and its frame has come', () => {
    const fast = after([0, 2, 4, 6]);
    fast.answered();
    const slowed = after([0, 2, 4, 6, 6.05, 6.1]);
    expect([fast.dragging, slowed.dragging, slowed.moving]).to.eql([true, true, false]);
    fast.stop();
    for (const tracker of [fast, slowed]) tracker.answered();
    expect([fast.dragging, slowed.dragging]).to.eql([false, false]);
  });

  it('has a velocity only while it keeps its direction', () => {
    expect(after([8, 6, 4, 2], { pause: 20 }).velocity).to.equal(-3);
    expect(after([8, 2, 9, 1]).velocity).to.equal(0);
  });

  it('leaves the speed of fast play to be read, until that pauses', () => {
    const tracker = after([0, 0.1, 0.2, 0.3], { pause: 25 });
    expect([tracker.speedAt(80), tracker.speedAt(500)]).to.eql([4, 0]);
  });
});
