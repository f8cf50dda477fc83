/* global kit, stage */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { assertNear, clickDelaysIn } from '../../test/support/inspect.mjs';
import { useStage } from '../../test/support/site.mjs';

describe('a long take', () => {
  const run = useStage();

  it('keeps clicks within a frame of their flashes for ten minutes, with pauses', async (test) => {
    const take = await run(async () => {
      const [{ canvas, draw }, { node, click }] = [await stage.scene(), await stage.mixer()];
      const take = await kit.record(canvas, { audio: node });
      const flashes = [];
      await stage.loop(620, (count, time) => {
        take[time % 100 > 51.3 && time % 100 < 53.9 ? 'pause' : 'resume']();
        draw(count);
        take.capture();
        if (time < flashes.length * 5 + 4.5) return;
        flashes.push(count);
        click();
      });
      return { flashes, ...(await stage.finish(take)) };
    });
    const delays = (await clickDelaysIn(take.path, take.flashes)).map((delay) => delay * 1000);
    const sorted = delays.toSorted((a, b) => a - b).map((ms) => ms.toFixed(1));
    test.diagnostic(
      `${delays.length} clicks, from ${sorted[0]} to ${sorted.at(-1)} ms, median ${sorted[delays.length >> 1]}`,
    );
    assert.ok(delays.length > 115);
    assertNear(
      delays,
      delays.map(() => 0),
      1000 / 60,
    );
  });
});
