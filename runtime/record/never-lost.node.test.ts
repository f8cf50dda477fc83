/* global kit, stage */
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { describe, it } from 'node:test';
import { assertNear, framesIn, streamsIn } from '../../test/support/inspect.mjs';
import { until } from '../../test/support/server.mjs';
import { crash, useStage } from '../../test/support/site.mjs';

/** Starts a take that goes on for good. With `noise` its frames are large. */
async function begin({ noise, ...options } = {}) {
  const [{ canvas, draw }, { node }] = [await stage.scene(), await stage.mixer()];
  const take = (window.take = await kit.record(canvas, { audio: node, ...options }));
  const image = new ImageData(160, 100);
  void stage.loop(3600, (count) => {
    draw(count);
    if (noise)
      canvas.getContext('2d').putImageData((crypto.getRandomValues(image.data), image), 0, 80);
    take.capture();
  });
}

const endedByItself = () => window.take.result.then(() => stage.finish(window.take));

async function recoverAll() {
  const takes = await kit.recoverTakes();
  return Promise.all(
    takes.map(async ({ file, duration }) => ({
      name: file.name,
      duration,
      path: await stage.save(file),
    })),
  );
}
const discardAll = async () =>
  Promise.all((await kit.recoverTakes()).map((take) => take.discard()));

async function storedFolders() {
  const folder = await (
    await navigator.storage.getDirectory()
  ).getDirectoryHandle('framewell-takes');
  return (await Array.fromAsync(folder.keys())).length;
}

describe('a take is never lost', () => {
  const run = useStage();

  it('when its page crashes, and other tabs leave it alone until then', async () => {
    const page = await run.page();
    await page.evaluate(begin, { name: 'Boss fight' });
    assert.deepEqual(await run(recoverAll), []);
    await page.bringToFront();
    await page.waitForFunction('take.time > 3');
    const time = await page.evaluate('take.time');
    await crash(page);

    const [[take], [same]] = await run(`Promise.all([(${recoverAll})(), (${recoverAll})()])`);
    const { duration, sound } = await streamsIn(take.path);
    assert.deepEqual([take.name, same.duration], ['Boss fight.mp4', take.duration]);
    assertNear([duration, Number(sound.duration)], [time, time], 1);
    assert.equal((await framesIn(take.path))[0].number, 0);
    await run(discardAll);
    assert.equal(await run(storedFolders), 0);
  });

  it('when its page is closed, or after it is stopped, until it is discarded', async () => {
    for (const stop of [false, true]) {
      const page = await run.page();
      await page.evaluate(begin, { format: 'mkv', name: `${stop}` });
      await page.waitForFunction('take.time > 0.3');
      if (stop) await page.evaluate('take.stop()');
      await page.close();
    }
    const takes = await run(recoverAll);
    assert.deepEqual(
      takes.map(({ name }) => name),
      ['false.mkv', 'true.mkv'],
    );
    for (const { path } of takes) assert.ok((await framesIn(path)).length > 5);

    await run(async () => {
      const [first, second] = await kit.recoverTakes();
      await first.discard({ after: 0.001 });
      await second.discard({ after: 3600 });
      await stage.sleep(5);
    });
    assert.deepEqual([await run(recoverAll), await run(storedFolders)], [[], 1]);
  });

  it('to another tab, while the page that stopped or recovered it is open', async () => {
    for (const stop of [true, false]) {
      const [maker, finder] = [await run.page(), await run.page()];
      await maker.bringToFront();
      await maker.evaluate(begin);
      await maker.waitForFunction('take.time > 0.2');
      await (stop ? maker.evaluate('take.stop()') : maker.close());
      if (!stop) await until(async () => (await finder.evaluate(recoverAll)).length === 1);
      assert.deepEqual(await run(recoverAll), []);
      await (stop ? maker : finder).evaluate(discardAll);
      await Promise.all([stop && maker.close(), finder.close()]);
    }
  });

  it('when the encoder fails', async () => {
    const page = await run.page('failAt=20');
    await page.evaluate(begin);
    const take = await page.evaluate(endedByItself);
    await page.close();
    assert.equal(take.error, 'encoder-failed');
    assertNear((await framesIn(take.path)).length, 16, 3);
  });

  it('when it reaches its size limit', async () => {
    const page = await run.page();
    await page.evaluate(begin, { noise: true, bitrate: 8e6, maxBytes: 500_000 });
    const take = await page.evaluate(endedByItself);
    await page.close();
    assert.equal(take.error, 'too-large');
    assertNear(statSync(take.path).size, 465_000, 35_000);
    assertNear(Number((await streamsIn(take.path)).sound.duration), take.duration, 0.01);
    assert.equal((await framesIn(take.path)).length, take.frames);
  });

  it('when the disk is full', async () => {
    const page = await run.page();
    const { usage } = await page.evaluate('navigator.storage.estimate()');
    const session = await page.createCDPSession();
    await session.send('Storage.overrideQuotaForOrigin', {
      origin: run.site.url,
      quotaSize: usage + 3.5e6,
    });
    await page.evaluate(begin, { noise: true, bitrate: 2e7 });
    await page.evaluate('take.result');
    const [recovered] = await page.evaluate(recoverAll);
    const take = await page.evaluate(endedByItself);
    await page.close();
    assert.equal(take.error, 'disk-full');
    assert.ok(statSync(take.path).size > 900_000);
    for (const { path } of [take, recovered])
      assert.equal((await framesIn(path)).length, take.frames);
  });
});
