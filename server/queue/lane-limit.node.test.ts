import assert from 'node:assert/strict';
import { it } from 'node:test';
import { LaneLimit } from './lane-limit.js';

it('a job that was estimated as short leaves its lane once it is not on course for 80 s', (t) => {
  t.mock.timers.enable({ apis: ['setInterval', 'Date'] });
  const leavesAfter = (seconds) => {
    const limit = new LaneLimit('short', 1);
    let elapsed = 0;
    for (; elapsed < seconds && !limit.passed.aborted; t.mock.timers.tick(1000))
      limit.noteProgress(++elapsed / seconds);
    limit.close();
    return limit.passed.aborted && elapsed;
  };
  assert.deepEqual([30, 75, 90, 3600].map(leavesAfter), [false, false, 41, 41]);
});

it('a job goes straight to the lane for its length, and never back', () => {
  const laneFor = (seconds, from = 'short') => {
    const limit = new LaneLimit(from, 1);
    limit.checkPlan({ effort: seconds * 30 * 1920 * 1080 });
    limit.close();
    return limit.moveTo ?? from;
  };
  assert.deepEqual(
    [laneFor(10), laneFor(120), laneFor(3600), laneFor(3600, 'medium'), laneFor(10, 'long')],
    ['short', 'medium', 'long', 'long', 'long'],
  );
});
