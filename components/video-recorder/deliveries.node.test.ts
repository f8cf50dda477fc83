/* global kit, recorder, events */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { assertNear, numbersIn, soundIn } from '../../test/support/inspect.mjs';
import { useRecorder } from '../../test/support/recorder.mjs';
import { newFolder, startServer, until } from '../../test/support/server.mjs';
import { SOAK } from '../../test/support/soak.js';

describe('<video-recorder> with a take to deliver', () => {
  const { run, open } = useRecorder();

  it('offers Retry while the server is away, then hands over the asset and discards the take', async (test) => {
    const options = { allowedOrigins: [run.site.url] };
    const away = await startServer(test, options);
    await away.close();
    const { page, click, text, find, record } = await open(test, `{ server: '${away.url}' }`);
    await record('Level 1', 'microphone');
    // The fake microphone is silent between its beeps.
    await page.waitForFunction('recorder.take.time > 2.2');
    await click('.stop');
    await find('.download');
    assert.match(await text('[part=status]'), /cannot be reached/);

    const server = await startServer(test, { ...options, port: away.port });
    await click('.retry');
    const { asset } = await (
      await page.waitForFunction(() => events.find(({ asset }) => asset))
    ).jsonValue();
    assert.deepEqual(
      [asset.name, asset.hasAudio, await text('[part=status]')],
      ['Level 1', true, 'In the library'],
    );
    assert.equal(await page.evaluate(async () => (await kit.recoverTakes()).length), 0);
    const path = `${newFolder()}/take.mp4`;
    writeFileSync(
      path,
      Buffer.from(await (await server.call(`/${asset.src.slice(8)}/video`)).arrayBuffer()),
    );
    assert.ok(new Set(await numbersIn(path)).size > 10);
    assert.ok(
      (await soundIn(path)).some((value) => value > 0.01),
      "the fake microphone's beep",
    );
  });

  it('keeps a downloaded take within reach after a reload, and only asks on a double click', async (test) => {
    const first = await open(test);
    await first.record('Unsaved');
    await first.click('.stop');
    await first.click('.dismiss');
    await first.click('.takes');
    assert.match(await first.text('[part=status]'), /^Kept until/);

    const { page, click, find, text, downloaded } = await open(test);
    await click('.takes');
    await (await find('.discard')).click({ count: 2 });
    assert.equal(await text('[part=status]'), 'Discard this take for good?');
    await click('li .cancel');
    await click('.download');
    assert.ok((await numbersIn(await downloaded('Unsaved.mp4'))).length > 15);
    const expires = await page.waitForFunction(async () =>
      (await kit.recoverTakes({ expiring: true }))[0]?.expires.getTime(),
    );
    assertNear((await expires.jsonValue()) - Date.now(), 86_400_000, 60_000);
  });

  if (SOAK)
    it('shows a take that cannot be finished, and finishes it on Retry', async (test) => {
      const { page, click, text, record } = await open(test);
      await page.evaluate("kit.configure({ writerUrl: '/faulty-writer.js?failFinish' })");
      await record('Stuck');
      await click('.stop');
      await click('dialog .cancel');
      assert.match(await text('[part=take]'), /Stuck[^]*its file cannot be made/);
      const later = await open(
        test,
        "(kit.configure({ writerUrl: '/faulty-writer.js?failFinish' }), {})",
      );
      assert.match(await later.text('[part=take]'), /Stuck[^]*its file cannot be made/);
      await later.page.evaluate('kit.configure({ writerUrl: undefined })');
      await later.click('.retry');
      await later.click('.recover');
      assert.ok((await numbersIn(await later.downloaded('Stuck.mp4'))).length > 15);
    });

  it('keeps an upload to itself, and offers Download, Cancel and Discard', async (test) => {
    const hanging = `{ library: { add: (file, { signal }) =>
      new Promise((_, reject) => signal.addEventListener('abort', reject)) } }`;
    const { page, click, text, find, record, downloaded } = await open(test, hanging);
    await record('Slow');
    await click('.stop');
    await find('li .cancel');
    const count = async () => (await kit.recoverTakes({ expiring: true })).length;
    assert.deepEqual([await page.evaluate(count), await run(count)], [0, 0]);
    await page.bringToFront();
    await click('.download');
    assert.ok((await numbersIn(await downloaded('Slow.mp4'))).length > 15);
    await click('li .cancel');
    await find('.retry');
    assert.equal(await text('[part=status]'), 'Upload cancelled');
    await click('.discard');
    await click('.discard');
    await page.waitForSelector('video-recorder >>> li', { hidden: true });
    assert.equal(await run(count), 0);
  });

  it('lets go of a take whose upload fails after it has left the page', async (test) => {
    const failing =
      '{ library: { add: () => new Promise((_, reject) => (window.fail = reject)) } }';
    const { page, click, record } = await open(test, failing);
    await record('Left');
    await click('.stop');
    await page.waitForFunction('window.fail');
    await page.evaluate('recorder.remove(), fail(new Error())');
    await page.waitForFunction(async () => (await kit.recoverTakes()).length === 1);
  });

  if (SOAK)
    it('resumes an upload on Retry, and follows a conversion past a 503', async (test) => {
      let received = 0;
      // The statuses for the requests that name the upload or its video, where 0 lets one through.
      const faults = { PATCH: [0, 403], GET: [503, 0, 503] };
      const options = { allowedOrigins: [run.site.url], resumable: true };
      const server = await startServer(test, options, (videos) => (request, response) => {
        const status = /\/[\da-f-]{64,}$/.test(request.url) && faults[request.method]?.shift();
        if (request.method === 'PATCH' && !status)
          received += Number(request.headers['content-length']);
        if (!status) return videos(request, response);
        const refusal = { code: status === 503 ? 'storage-failed' : 'refused', error: 'Not now.' };
        request.resume().on('end', () => {
          response.writeHead(status, { 'Access-Control-Allow-Origin': run.site.url });
          response.end(JSON.stringify(refusal));
        });
      });
      const { page, click, text, record } = await open(test, `{ server: '${server.url}' }`);
      await page.evaluate("kit.configure({ writerUrl: '/faulty-writer.js?pad=1200000' })");
      await record('Large');
      // It keeps the take waiting until the recorder has met every fault.
      const { id } = await server.add('slow.mp4');
      await click('.stop');
      await click('.retry');
      await until(() => faults.GET.length === 0);
      await server.call(`/${id}`, { method: 'DELETE' });
      await page.waitForFunction(() => events.find(({ asset }) => asset), { timeout: 30_000 });
      const [{ size }] = (await server.json('')).videos;
      assert.deepEqual([await text('[part=status]'), received], ['In the library', size]);
    });

  it('only keeps a take while Convert is off, and a picker in another tab shows it', async (test) => {
    const other = await run.page();
    test.after(() => other.close());
    await other.evaluate(() => {
      const library = new kit.BrowserLibrary('kept');
      document.body.append(Object.assign(document.createElement('video-picker'), { library }));
    });
    const { page, click, text, switches, record } = await open(
      test,
      `{ library: new kit.BrowserLibrary('kept') }`,
    );
    await record('Kept', 'convert');
    await click('.stop');
    await until(async () => (await text('[part=status]')) === 'In the library');
    assert.deepEqual(
      await page.evaluate(async () =>
        (await recorder.library.list()).videos.map(({ state }) => state),
      ),
      ['kept'],
    );
    await until(() => other.$('video-picker >>> button.convert'), 5000);
    assert.ok(!(await page.evaluate('events')).some(({ asset }) => asset));
    await click('.open');
    assert.deepEqual(await switches(), ['-sound', '-import']);
  });
});
