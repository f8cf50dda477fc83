/* global kit, stage */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { assertNear, framesIn, numbersIn, streamsIn } from '../../test/support/inspect.mjs';
import { recordScene } from '../../test/support/record-scene.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';

describe('a running take', () => {
  const run = useStage();

  if (SOAK)
    it("leaves out the wait for a player's picture, up to 3 s", async () => {
      const { duration } = await run(async () => {
        const { canvas, draw } = await stage.scene();
        const asset = await kit.createAsset('/media/plain.mp4');
        const playback = new kit.Playback({
          hold: 10,
          library: { locate: () => new Promise(() => {}) },
        });
        const take = await kit.record(canvas, { playback });
        await stage.loop(3.6, (count) => {
          if (count === 10) playback.player({ ...asset, src: 'library:never' });
          draw(count);
          take.capture();
        });
        return stage.finish(take);
      });
      assertNear(duration, 0.6, 0.1);
    });

  if (SOAK)
    it('keeps time and warns when the encoder is too slow', async () => {
      const take = await run.faulty('slow=40', recordScene, { seconds: 3.2 });
      const [, slow, missed, ...more] = take.events;
      assert.deepEqual(
        [slow.code, missed.code, missed.missed, more],
        ['slow', 'missed', take.missed, []],
      );
      assertNear(slow.fps, 22, 6);
      assertNear((await streamsIn(take.path)).duration, 3.2, 0.1);
      assert.equal(take.frames + take.missed, Math.round(take.duration * 60));
      const last = (await framesIn(take.path)).at(-1);
      assertNear(last.time, last.number / 60, 0.2);
    });

  if (SOAK)
    it('goes on in a hidden page, and stops ticking when the page is back', async () => {
      const page = await run.page();
      await page.evaluate(async () => {
        const { canvas, draw } = await stage.scene();
        const ticks = (window.ticks = { hidden: 0, visible: 0 });
        let count = 0;
        const step = () => (draw(++count), window.take.capture());
        const tick = () => (ticks[document.visibilityState]++, step());
        window.take = await kit.record(canvas, { fps: 30, tick });
        void stage.loop(60, step);
      });
      const other = await run.page();
      await new Promise((resolve) => setTimeout(resolve, 1500));
      await page.bringToFront();
      const take = await page.evaluate(() =>
        stage.sleep(300).then(() => stage.finish(window.take)),
      );
      const ticks = await page.evaluate('ticks');
      await Promise.all([page.close(), other.close()]);
      assert.ok(ticks.hidden >= 42 && ticks.visible === 0, JSON.stringify(ticks));
      assert.ok(new Set(await numbersIn(take.path)).size > take.duration * 30 * 0.85);
    });

  it('outlives an encoder that is reclaimed in a pause', async () => {
    const take = await run.faulty('reclaimAt=2', async () => {
      const { canvas, draw } = await stage.scene();
      const take = await kit.record(canvas);
      draw(1);
      take.capture();
      take.pause();
      await stage.sleep(400);
      take.resume();
      await stage.loop(0.2, () => (draw(2), take.capture()));
      return stage.finish(take);
    });
    assert.deepEqual([take.error, [...new Set(await numbersIn(take.path))]], [undefined, [1, 2]]);
  });

  it('reports a second start, a second stop and bad options, and is not harmed', async () => {
    const seen = await run(async () => {
      const { canvas, draw } = await stage.scene();
      const codeOf = (...args) => kit.record(...args).catch(({ code }) => code);
      const audio = new AudioContext().destination;
      const bad = [
        { fps: 25 },
        { resolution: '8k' },
        { format: 'avi' },
        { audio },
        { maxBytes: NaN },
      ];
      const seen = [await codeOf(document.body), await codeOf(null)];
      for (const options of bad) seen.push(await codeOf(canvas, options));
      const [take, second] = await Promise.all([kit.record(canvas), codeOf(canvas)]);
      take.addEventListener('warning', ({ detail }) => seen.push(detail.code));
      draw(1);
      take.capture();
      const [result, again] = await Promise.all([take.stop(), take.stop()]);
      take.capture();
      return [...seen, second, result === again, result.frames];
    });
    assert.deepEqual(seen, [
      ...Array(7).fill('bad-argument'),
      'not-recording',
      'already-recording',
      true,
      1,
    ]);
  });

  it("has state that is not its host's to set", async () => {
    const seen = await run(async () => {
      const { canvas, draw } = await stage.scene();
      const take = await kit.record(canvas);
      const accepted = [
        ...['ended', 'paused', 'format', 'time', 'result'].map((key) => Reflect.set(take, key, 1)),
        Reflect.set(take.format, 'fps', 1),
      ];
      draw(1);
      take.capture();
      return [accepted.includes(true), (await stage.finish(take)).frames];
    });
    assert.deepEqual(seen, [false, 1]);
  });
});
