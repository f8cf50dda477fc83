/* global kit, stage, recorder, events */
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { afterEach, describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  assertNear,
  numbersIn,
  pictureIn,
  QUADRANTS,
  quadrantsIn,
  soundIn,
  streamsIn,
} from '../../test/support/inspect.mjs';
import { newFolder, startServer, until } from '../../test/support/server.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';

describe('<video-recorder>', () => {
  const run = useStage([
    '--auto-accept-this-tab-capture',
    '--auto-accept-camera-and-microphone-capture',
    '--use-fake-device-for-media-stream',
  ]);

  afterEach(() =>
    run(async () => {
      const root = await navigator.storage.getDirectory();
      await root.removeEntry('framewell-takes', { recursive: true }).catch(() => {});
    }),
  );

  /** A page with a game, and a recorder that has `properties`. */
  async function open(test, properties = '{}') {
    const page = await run.page();
    test.after(() => page.close());
    const downloadPath = newFolder();
    await (
      await page.createCDPSession()
    ).send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
    await page.evaluate(`(async () => {
      document.body.innerHTML = '<main style="width: 400px; height: 240px; background: rgb(40 200 40)"></main>';
      const { canvas, draw } = await stage.scene();
      window.events = [];
      window.recorder = Object.assign(document.createElement('video-recorder'), { source: canvas }, ${properties});
      for (const type of ['asset', 'recordstart', 'recordend', 'recorderror', 'change']) {
        addEventListener(type, ({ detail }) => events.push({ type, asset: detail?.asset, code: detail?.error?.code }));
      }
      document.querySelector('main').append(recorder);
      stage.loop(60, (count) => (draw(count + 1), recorder.capture()));
    })()`);
    const find = (selector) =>
      page.waitForSelector(`video-recorder >>> ${selector}`, { visible: true });
    const click = async (selector) => (await find(selector)).click();
    const text = async (selector) =>
      (await find(selector)).evaluate((node) => node.textContent.trim());
    return {
      page,
      find,
      click,
      text,
      /** The switches that are on, and with a dash those that are grey. */
      switches: async () =>
        (await find('form')).$$eval('[type=checkbox]', (all) =>
          all.flatMap(({ name, checked, disabled }) =>
            disabled ? `-${name}` : checked ? name : [],
          ),
        ),
      async record(name, ...switches) {
        await click('.open');
        await (await find('[name=name]')).evaluate((field) => field.select());
        await page.keyboard.type(name);
        for (const name of switches) await click(`[name=${name}]`);
        await click('.start');
        await page.waitForFunction('recorder.take?.time > 0.6');
      },
      downloaded: (name) =>
        until(() => existsSync(`${downloadPath}/${name}`) && `${downloadPath}/${name}`, 10_000),
    };
  }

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
    await record('Kept', 'convert', 'microphone');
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

  it('renders a movie with its frames on show, and keeps what a cancelled one has', async (test) => {
    const { page, click, find, text, downloaded } = await open(test);
    await page.evaluate(async () => {
      const { canvas, draw } = await stage.scene();
      recorder.scene = { canvas, duration: 0.5, draw: ({ frame }) => draw(frame) };
    });
    await click('.open');
    const choices = {
      mode: 'movie',
      movieFps: '30',
      format: 'mkv',
      samples: '4',
      shutterAngle: '180',
    };
    for (const [name, value] of Object.entries(choices))
      await (await find(`[name=${name}]`)).select(value);
    const name = await (await find('[name=name]')).evaluate(({ value }) => value);
    await click('.start');
    assert.deepEqual(await numbersIn(await downloaded(`${name}.mkv`)), [...Array(15).keys()]);

    await click('.dismiss');
    await page.evaluate('recorder.scene.duration = 600');
    await click('.open');
    await click('.start');
    await until(async () => /Frame \d+ of 18000, .* left/.test(await text('dialog [part=status]')));
    const seen = await (
      await find('canvas')
    ).evaluate((canvas) => [...canvas.getContext('2d').getImageData(100, 100, 1, 1).data]);
    assertNear(seen, [...QUADRANTS[0], 255], 1);
    await page.keyboard.press('Escape');
    assert.match(await text('[part=take]'), /Unfinished/);
    await click('.discard');
    await click('.discard');
    await (await find('.open')).click();
    await (await find('[name=mode]')).select('take');
  });

  it('renders PNG frames into the folder that is picked, and says when none may be', async (test) => {
    const { page, click, find, text } = await open(test);
    await page.evaluate(async () => {
      const { canvas, draw } = await stage.scene();
      recorder.scene = { canvas, duration: 0.125, draw: ({ frame }) => draw(frame) };
      // A headless browser has no folder dialog.
      const root = await navigator.storage.getDirectory();
      window.folder = await root.getDirectoryHandle('picked', { create: true });
      const answers = ['AbortError', 'SecurityError'];
      window.showDirectoryPicker = async () =>
        answers.length ? Promise.reject(new DOMException('No.', answers.shift())) : window.folder;
    });
    async function render() {
      await page.evaluate('void (ending = new Promise((go) => addEventListener("movieend", go)))');
      await click('.start');
      await page.evaluate('ending.then(() => recorder.updateComplete)');
    }
    await click('.open');
    await (await find('[name=mode]')).select('movie');
    await (await find('[name=movieFps]')).select('24');
    await (await find('[name=format]')).select('png');
    await render();
    assert.deepEqual(await page.evaluate('events'), []);
    await render();
    assert.match(await text('[part=problem]'), /may not write PNG frames/);
    await render();
    const names = await page.evaluate('Array.fromAsync(folder.keys())');
    assert.deepEqual(names.map((name) => Number(/(\d+)\.png$/.exec(name)[1])).sort(), [0, 1, 2]);
    await click('.open');
    await (await find('[name=mode]')).select('take');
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
