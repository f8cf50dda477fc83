import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { after, before, describe, it } from 'node:test';
import sirv from 'sirv';
import { ffmpeg } from './support/ffmpeg.mjs';
import { assertNear, numbersIn, soundIn, streamsIn } from './support/inspect.mjs';
import { mediaPath, SHARED_MEDIA } from './support/media.mjs';
import { pixelsOf } from './support/pictures.js';
import { newFolder, until } from './support/server.mjs';
import { useBrowser } from './support/site.mjs';
import { numberIn } from './support/consumer-project.mjs';
import { SOAK } from './support/soak.js';

const PHONES = ['phone-slow-motion-audio-first.mp4', 'phone-dolby-vision-rotated-90.mp4'].map(
  (name) => `${SHARED_MEDIA}/${name}`,
);

describe('the demo', () => {
  const chrome = useBrowser();
  const urls = {};
  let started;
  let staticHost;
  before(async () => {
    started = spawn(process.execPath, ['scripts/start.mjs'], {
      env: { ...process.env, PORT: '0', DATA: newFolder() },
    });
    const site = newFolder();
    execFileSync(process.execPath, ['scripts/demo.mjs', `${site}/some/where`]);
    staticHost = createServer(sirv(site)).listen(0, '127.0.0.1');
    [urls.server] = /http\S+/.exec(await once(started.stdout, 'data'));
    urls.static = `http://localhost:${staticHost.address().port}/some/where/`;
  });
  after(() => (started.kill(), staticHost.close().closeAllConnections()));

  /** Works the editor as a user does. */
  async function open(t, url) {
    const page = await chrome.open(url, { width: 1500, height: 900 });
    t.after(() => page.close());
    const downloadPath = newFolder();
    await (
      await page.createCDPSession()
    ).send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
    const find = (selector) => page.waitForSelector(selector, { visible: true, timeout: 15_000 });
    const project = () => page.evaluate(() => JSON.parse(localStorage['framewell-demo-project']));
    const settle = () =>
      page.evaluate('new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))');
    async function click(selector) {
      await (await find(selector)).click();
      await settle();
    }
    async function drag(selector, from, to) {
      const { x, y, width, height } = await (await find(selector)).boundingBox();
      await page.mouse.move(x + from * width, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + to * width, y + height / 2, { steps: 4 });
      await page.mouse.up();
      await settle();
    }
    async function type(name, text) {
      await (await find(`[name=${name}]`)).click({ count: 3 });
      await page.keyboard.type(`${text}`);
      await page.keyboard.press('Tab');
      await settle();
    }
    async function bringIn(path, name) {
      await (await page.$('video-picker >>> [type=file]')).uploadFile(path);
      await page.waitForFunction(
        (name) => document.querySelector('video-tab').asset?.name === name,
        { timeout: 60_000 },
        name,
      );
    }
    await find('.item');
    return {
      ...{ page, find, click, project, drag, type, bringIn },
      choose: async (name, path) => (await page.$(`[name=${name}]`)).uploadFile(path),
      downloaded: (name) =>
        until(() => existsSync(`${downloadPath}/${name}`) && `${downloadPath}/${name}`),
      shows: (number) =>
        page.waitForFunction(
          `${numberIn("document.querySelector('.screen canvas')")} === ${number}`,
        ),
    };
  }

  const skip = !existsSync(SHARED_MEDIA) && '../shared/media is absent';
  if (SOAK)
    it(
      'makes a trailer of two phone videos, with a fade, a title and music',
      { skip },
      async (t) => {
        const { page, click, drag, type, bringIn, choose, project, downloaded, find } = await open(
          t,
          urls.server,
        );
        await click('.new');
        for (const path of PHONES) {
          await bringIn(path, /([\w-]+)\.mp4/.exec(path)[1]);
          await drag('video-tab >>> [part=track]', 0.1, 0.9);
          await click('.add-clip');
          await type('length', 1);
          await type('soundIn', 1000);
        }
        await type('at', 0.6);
        await click('.add-title');
        await type('text', 'HELLO');
        await type('length', 0.5);
        await type('fadeIn', 0);
        const music = `${newFolder()}/tone.wav`;
        await ffmpeg`-f lavfi -i aevalsrc=0.5*sin(2*PI*440*t):c=stereo:d=3 ${music}`;
        await choose('music', music);
        await find('.item.music[aria-pressed=true]');
        await type('soundOut', 0.5);
        await click('.export');

        const path = await downloaded('Untitled.mp4');
        const { picture, duration } = await streamsIn(path);
        assert.deepEqual(
          [picture.width, picture.height, picture.nb_frames, duration],
          [1280, 720, '48', 1.6],
        );

        /** A small grey picture of the export, or of an asset's converted video, as ffmpeg fits it. */
        const small = async (source, time) => [
          ...(await ffmpeg`-i ${source} -frames:v 1 -f rawvideo
      -vf ${`fps=1000:round=up,trim=start=${time},scale=1280:720:force_original_aspect_ratio=decrease,pad=1280:720:-1:-1,scale=32:18:flags=area,format=gray`} -`),
        ];
        const { assets } = await project();
        const expected = (n, time) =>
          small(
            `${urls.server}api/videos/${assets[n].src.slice(8)}/video`,
            assets[n].clips[0].start + time + 0.001,
          );
        const distance = (a, b) =>
          a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;
        const [first, under, over, second] = await Promise.all([
          expected(0, 16 / 30),
          expected(0, 0.8),
          expected(1, 0.2),
          expected(1, 0.8),
        ]);
        const mixed = under.map((value, i) => (value + over[i]) / 2);
        const [titled, alone, fading, last] = await Promise.all(
          [0.1, 16 / 30, 0.8, 1.4].map((time) => small(path, time + 0.001)),
        );
        assertNear(
          [distance(alone, first), distance(fading, mixed), distance(last, second)],
          [0, 0, 0],
          3,
        );
        const beneath = await expected(0, 0.1);
        assert.ok(
          distance(first, second) > 15 && titled.some((value, i) => value > beneath[i] + 20),
        );

        const sound = await soundIn(path);
        const peakAt = (time) => Math.max(...sound.subarray(time * 48_000, time * 48_000 + 500));
        assertNear([0.3, 1, 1.35].map(peakAt), [0.4, 0.4, 0.2], 0.03);
        assert.deepEqual(page.errors, []);
      },
    );

  it('opens on its sample from static files, and can cancel an export', async (t) => {
    const { page, click, find } = await open(t, urls.static);
    await page.waitForFunction(
      `(${pixelsOf})(document.querySelector('.screen canvas'), 8, 8)(4, 3)[0] > 100`,
    );
    assert.deepEqual([(await page.$$('.item')).length, (await page.$$('.missing')).length], [8, 0]);
    await page.select(
      '[name=asset]',
      await page.$eval('[name=asset] option:last-of-type', ({ value }) => value),
    );
    await page.waitForFunction(`document.querySelector('video-tab').asset.name === 'Tunnel'`);
    await click('.export');
    await until(async () =>
      /Frame \d+ of 390/.test(
        await (await find('dialog output')).evaluate((node) => node.textContent),
      ),
    );
    await click('dialog .cancel');
    await page.waitForSelector('body > dialog', { hidden: true });
    assert.deepEqual(page.errors, []);
  });

  it('scrubs exactly, has one undo history, is saved, and outlives a deleted video', async (t) => {
    const { page, click, drag, type, bringIn, shows, project, choose, downloaded, find } =
      await open(t, urls.static);
    await click('.new');
    await bringIn(await mediaPath('blips.mp4'), 'blips');
    await drag('video-tab >>> [part=track]', 0.2, 0.6);
    await click('.add-clip');
    await shows(60);
    await drag('.ruler', 0.4, 1 / 8);
    await shows(90);
    await page.keyboard.press('ArrowLeft');
    await shows(89);
    await click('button::-p-text(Reverse)');
    await shows(179 - 29);
    await drag(
      '.item .edge.start',
      0.5,
      0.5 + (await (await find('.lanes')).boundingBox()).width / 16 / 8,
    );
    await drag('.item', 0.5, 0.5 - 0.5 / 3.5);
    await shows(179 - 44);

    for (let step = 0; step < 5; step++) await click('.undo');
    assert.deepEqual(
      [(await project()).items, await page.$eval('video-tab', ({ asset }) => asset.clips)],
      [[], []],
    );
    for (let step = 0; step < 5; step++) await click('.redo');
    await type('project', 'Cut');
    await click('.save');
    const saved = await downloaded('Cut.json');
    await click('.new');
    writeFileSync(saved, `\ufeff${readFileSync(saved, 'utf8')}`, 'utf16le');
    await choose('open', saved);
    await shows(179 - 15);
    await page.reload();
    await find('.item');
    await shows(179 - 15);

    const asked = [];
    page.on('dialog', (dialog) =>
      dialog[asked.push(dialog.message()) > 1 ? 'accept' : 'dismiss'](),
    );
    await click('video-tab >>> [part~=band]');
    await page.keyboard.press('Delete');
    assert.equal(await page.$eval('video-tab', ({ asset }) => asset.clips.length), 1);

    await click('.add-title');
    await (await find('[name=fadeIn]')).click({ count: 3 });
    await page.keyboard.type('0.7');
    await drag('.item.video', 0.5, 0.501);
    assert.equal((await project()).items[1].fadeIn, 0.7);
    await click('video-picker >>> button.remove');
    await find('video-picker >>> ::-p-text(on the timeline once)');
    await click('video-picker >>> button.dangerous');
    await find('.item.missing');
    await find('video-tab >>> [part=notice] button');
    await click('.export');
    assert.equal((await numbersIn(await downloaded('Cut.mp4'))).length, 105);
    assert.match(asked.join(), /clip is on the timeline.*items are missing/);
  });

  if (SOAK)
    it('says when its picture is not yet the exact frame', async (t) => {
      const { page, find, drag } = await open(t, urls.static);
      await page.evaluate(() => localStorage.clear());
      await page.reload();
      await find('.item');
      await find('.screen[aria-busy=false]');
      // A decoder that has hung.
      await page.evaluate(() => (Worker.prototype.postMessage = () => {}));
      await drag('.ruler', 0.1, 0.15);
      await find('.screen ::-p-text(Loading the frame)');
    });

  if (SOAK)
    it('records its preview while it plays, and gets the take back as an asset', async (t) => {
      const { page, click, project } = await open(t, urls.server);
      await click('.new');
      await click('.add-title');
      await click('video-recorder >>> .open');
      await (
        await page.waitForSelector('video-recorder >>> [name=fps]', { visible: true })
      ).select('30');
      await click('video-recorder >>> .start');
      await click('.play');
      await page.waitForFunction(`document.querySelector('video-recorder').take?.time > 0.5`);
      await click('video-recorder >>> .stop');
      const asset = await until(async () => (await project()).assets[0]);
      assert.deepEqual(
        [asset.name.slice(0, 9), asset.width, asset.hasAudio],
        ['Recording', 1280, true],
      );
    });
});
