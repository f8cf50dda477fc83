import assert from 'node:assert/strict';
import { it } from 'node:test';
import { ShortLaneLimit } from './short-lane-limit.js';

it('a job that was estimated as short leaves its lane once it is not on course for 80 s', (t) => {
  t.mock.timers.enable({ apis: ['setInterval', 'Date'] });
  const leavesAfter = (seconds) => {
    const limit = new ShortLaneLimit(1);
    let elapsed = 0;
    for (; elapsed < seconds && !limit.passed.aborted; t.mock.timers.tick(1000))
      limit.noteProgress(++elapsed / seconds);
    limit.close();
    return limit.passed.aborted && elapsed;
  };
  assert.deepEqual([30, 75, 90, 3600].map(leavesAfter), [false, false, 41, 41]);
});
