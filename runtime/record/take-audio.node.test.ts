/* global kit, stage */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { assertNear, clickDelaysIn, numbersIn, streamsIn } from '../../test/support/inspect.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';

/**
 * Records three clicks, a pause and three more clicks, however busy the machine is. The picture is the number of
 * clicks so far, so a flash whose frame is left out of the take comes late and is still counted.
 */
async function flashAndClick(options) {
  const [{ canvas, draw }, { node, click }] = [
    await stage.scene(),
    await stage.mixer(options.context),
  ];
  const take = await kit.record(canvas, { audio: node, ...options });
  const flashes = [];
  const doneAt = {};
  const nextFrame = () => new Promise(requestAnimationFrame);
  const show = () => (draw(flashes.length), take.capture());
  const actions = {
    start() {},
    flash: () => (flashes.push(flashes.length + 1), click()),
    pause: () => take.pause(),
    resume: () => take.resume(),
    end() {},
  };
  // Each wait begins at the action before it. Clicks that a held-up page made in a row would be heard as one.
  for (const [ms, name] of [
    [0, 'start'],
    ...[200, 240, 240].map((ms) => [ms, 'flash']),
    [200, 'pause'],
    [500, 'resume'],
    ...[100, 240, 240].map((ms) => [ms, 'flash']),
    [400, 'end'],
  ]) {
    const due = performance.now() + ms;
    for (await nextFrame(); performance.now() < due; await nextFrame()) show();
    actions[name]();
    show();
    doneAt[name] = performance.now() / 1000;
  }
  const seconds = doneAt.pause - doneAt.start + (doneAt.end - doneAt.resume);
  return { flashes, seconds, ...(await stage.finish(take)) };
}

async function sixDelaysIn({ path, flashes }) {
  const delays = await clickDelaysIn(path, flashes);
  assert.equal(delays.length, 6);
  return delays;
}

const middle = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

describe('a take with audio', () => {
  const run = useStage();

  for (const format of SOAK ? ['mp4', 'mkv'] : ['mp4']) {
    it(`keeps a click with its flash before and after a pause, in ${format}`, async () => {
      const take = await run(flashAndClick, { format });
      const { sound, duration } = await streamsIn(take.path);
      assert.deepEqual([take.sound, sound.codec_name, sound.channels], ['opus', 'opus', 2]);
      assertNear(take.duration, take.seconds, 0.07);
      assertNear(duration, take.duration, 0.002);
      const delays = await sixDelaysIn(take);
      assertNear([middle(delays.slice(0, 3)), middle(delays.slice(-3))], [0, 0], 1 / 60);
    });
  }

  it("writes AAC where the browser can, less the encoder's delay", async () => {
    const take = await run.faulty('aac', flashAndClick, { context: { sampleRate: 48_000 } });
    assert.deepEqual([take.sound, (await streamsIn(take.path)).sound.codec_name], ['aac', 'aac']);
    // The stand-in is exact to a packet, and three packets late.
    assertNear(middle(await sixDelaysIn(take)), 0, 0.04);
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
