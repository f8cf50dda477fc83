/* global kit */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  assertNear,
  numbersIn,
  pictureIn,
  QUADRANTS,
  quadrantsIn,
  streamsIn,
} from '../../test/support/inspect.mjs';
import { useRecorder } from '../../test/support/recorder.mjs';
import { until } from '../../test/support/server.mjs';
import { SOAK } from '../../test/support/soak.js';

describe('<video-recorder>', () => {
  const { open } = useRecorder();

  it('records by keyboard, pauses, downloads, and remembers all but the name', async (test) => {
    const { page, find, text, switches, downloaded } = await open(test);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    assert.deepEqual(await switches(), ['-sound', '-convert', '-import']);
    assert.match(await text('[name=resolution]'), /As it is \(320×180\)[^]*4K \(3840×2160\)/);
    await (await find('[name=fps]')).select('30');
    await (await find('[name=name]')).evaluate((field) => field.select());
    await page.keyboard.type('<b>Run: 1\n');
    await page.waitForFunction('recorder.take?.time > 1.3');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    assert.deepEqual([await text('[part=time]'), await text('[role=status]')], ['0:01', 'Paused']);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');

    const path = await downloaded('-b-Run- 1.mp4');
    assert.equal((await streamsIn(path)).picture.r_frame_rate, '30/1');
    assertNear(await quadrantsIn(path), QUADRANTS, 3);
    assert.equal(await text('[part=status]'), 'Downloaded');
    assert.deepEqual(await page.evaluate('events'), [
      { type: 'recordstart' },
      { type: 'recordend' },
    ]);
    await page.waitForFunction(async () => (await kit.recoverTakes()).length === 0);

    const again = await open(test);
    await again.click('.open');
    assert.equal(await (await again.find('[name=fps]')).evaluate(({ value }) => value), '30');
    assert.match(
      await (await again.find('[name=name]')).evaluate(({ value }) => value),
      /^Recording 2/,
    );
    assert.deepEqual(page.errors, []);
  });

  if (SOAK)
    it('records one element without its own red dot, and the whole tab', async (test) => {
      const { page, click, switches, record, downloaded } = await open(test, `{ source: 'main' }`);
      await record('Element');
      await click('.stop');
      const path = await downloaded('Element.mp4');
      const [{ picture }, at] = [await streamsIn(path), await pictureIn(path, 5)];
      assertNear(picture.width / picture.height, 400 / 240, 0.02);
      const dot = [17, 16].map((place) => (place * picture.width) / 400);
      assertNear(
        [at(...dot).slice(0, 3), at(200, 100).slice(0, 3)],
        [QUADRANTS[1], QUADRANTS[1]],
        4,
      );

      await page.evaluate('recorder.source = null');
      await record('Tab');
      await click('.stop');
      const tab = (await streamsIn(await downloaded('Tab.mp4'))).picture;
      assertNear([tab.width, tab.height], [1200, 760], 2);
      await click('.open');
      assert.ok((await switches()).includes('-pointer'));
    });

  it('says why an element cannot be recorded', async (test) => {
    const { page, click, text } = await open(test, `{ source: 'head' }`);
    await click('.open');
    await click('.start');
    assert.match(await text('[role=alert]'), /not on show/);
    assert.deepEqual(await page.evaluate('events'), [
      { type: 'recorderror', code: 'capture-failed' },
    ]);
  });

  if (SOAK)
    it('offers unfinished takes, and gives axe nothing to find', async (test) => {
      for (const name of ['First', 'Second']) {
        const { page, record } = await open({ after() {} });
        await record(name);
        await page.close();
      }
      const { page, click, text, find, downloaded } = await open(test);
      await page.evaluate(readFileSync('node_modules/axe-core/axe.min.js', 'utf8'));
      async function assertAccessible() {
        for (const scheme of ['dark', 'light']) {
          await page.evaluate(`document.documentElement.style.colorScheme = '${scheme}'`);
          const { violations } = await page.evaluate('axe.run(recorder)');
          assert.deepEqual(
            violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
            [],
          );
        }
      }
      assert.match(await text('[part=take]'), /First.mp4[^]*Unfinished take/);
      await click('.discard');
      await assertAccessible();
      await click('.discard');
      await until(async () => /Second/.test(await text('[part=take]')));
      await click('.recover');
      assert.ok((await numbersIn(await downloaded('Second.mp4'))).length > 15);
      await click('.open');
      await find('form');
      await assertAccessible();
      await click('.start');
      await find('.stop');
      await sleep(50);
      await assertAccessible();
    });
});
