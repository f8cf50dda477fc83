/* global kit, stage */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { assertNear, clickDelaysIn, numbersIn, streamsIn } from '../../test/support/inspect.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';

async function flashAndClick(options) {
  const [{ canvas, draw }, { node, click }] = [
    await stage.scene(),
    await stage.mixer(options.context),
  ];
  const take = await kit.record(canvas, { audio: node, ...options });
  const flashes = [];
  let clickedAt = -Infinity;
  await stage.loop(2.4, (count, time) => {
    take[time > 0.9 && time < 1.4 ? 'pause' : 'resume']();
    draw(count);
    take.capture();
    // Clicks that a held-up page made in a row would be heard as one.
    const isDue = [0.2, 1.5].some((from) => time >= from && time < from + 0.6);
    if (!isDue || performance.now() < clickedAt + 240) return;
    clickedAt = performance.now();
    flashes.push(count);
    click();
  });
  return { flashes, ...(await stage.finish(take)) };
}

const middle = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

describe('a take with audio', () => {
  const run = useStage();

  for (const format of SOAK ? ['mp4', 'mkv'] : ['mp4']) {
    it(`keeps a click with its flash before and after a pause, in ${format}`, async () => {
      const take = await run(flashAndClick, { format });
      const { sound, duration } = await streamsIn(take.path);
      assert.deepEqual([take.sound, sound.codec_name, sound.channels], ['opus', 'opus', 2]);
      assertNear(take.duration, 1.9, 0.07);
      assertNear(duration, take.duration, 0.002);
      const delays = await clickDelaysIn(take.path, take.flashes);
      assertNear([middle(delays.slice(0, 3)), middle(delays.slice(-3))], [0, 0], 1 / 60);
    });
  }

  it("writes AAC where the browser can, less the encoder's delay", async () => {
    const take = await run.faulty('aac', flashAndClick, { context: { sampleRate: 48_000 } });
    assert.deepEqual([take.sound, (await streamsIn(take.path)).sound.codec_name], ['aac', 'aac']);
    // The stand-in is exact to a packet, and three packets late.
    assertNear(middle(await clickDelaysIn(take.path, take.flashes)), 0, 0.04);
  });

  it('repeats the last picture while nothing is drawn, and is silent while the mixer is suspended', async () => {
    const take = await run(async () => {
      const [{ canvas, draw }, { node }] = [await stage.scene(), await stage.mixer()];
      await node.context.suspend();
      const take = await kit.record(canvas, { audio: node, fps: 30 });
      for (const number of [7, 8, 9]) {
        draw(number);
        take.capture();
      }
      await stage.sleep(600);
      return stage.finish(take);
    });
    const numbers = await numbersIn(take.path);
    assert.deepEqual([...new Set(numbers)], [7, 9]);
    assert.ok(numbers.length >= 15);
    assertNear(Number((await streamsIn(take.path)).sound.duration), take.duration, 0.01);
  });
});
