import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { mediaPath } from './support/media.mjs';
import { useBrowser, useSite } from './support/site.mjs';

describe('in a real page', () => {
  const site = useSite();
  const chrome = useBrowser([
    '--host-resolver-rules=MAP insecure.test 127.0.0.1',
    '--autoplay-policy=document-user-activation-required',
  ]);

  async function pageWithTab(query = '', viewport = undefined, setUp = '') {
    const page = await chrome.open(`${site.url}/${query}`, viewport);
    await page.evaluate(`(async () => {
      ${setUp};
      const asset = await kit.createAsset('/media/blips-44k.mov', { name: 'a/b: "c"' });
      window.tab = Object.assign(document.createElement('video-tab'), { asset: kit.addClip(asset, { id: 'c', start: 4, end: 5 }) });
      document.body.replaceChildren(tab);
    })()`);
    const band = await page.waitForSelector('video-tab >>> [data-clip]', { visible: true });
    await sleep(200);
    return {
      page,
      band: () => band.boundingBox(),
      track: await (await page.$('video-tab >>> [part=track]')).boundingBox(),
    };
  }

  it('an insecure page is told to use https', async () => {
    const page = await chrome.open(site.url.replace('localhost', 'insecure.test'));
    assert.equal(
      await page.evaluate(`kit.openVideo('/media/plain.mp4').catch((error) => error.code)`),
      'insecure-page',
    );
    assert.equal(
      await page.evaluate('kit.capabilities().then(({ problem }) => problem.code)'),
      'insecure-page',
    );
    await page.evaluate(
      `document.body.innerHTML = '<video-tab></video-tab><video-picker></video-picker><video-recorder></video-recorder>'`,
    );
    await (await page.waitForSelector('video-recorder >>> .open')).click();
    for (const tag of ['tab', 'picker', 'recorder'])
      await page.waitForSelector(`video-${tag} >>> ::-p-text(secure page)`, { visible: true });
  });

  it('a host is told what the browser can do', async () => {
    const can = await (await chrome.open(site.url)).evaluate('kit.capabilities()');
    assert.deepEqual(
      [can.problem, can.decode.h264, can.encode.opus, can.record, can.recordElement],
      [undefined, true, true, true, true],
    );
  });

  it('the tab works under a strict Content-Security-Policy', async () => {
    const { page, band, track } = await pageWithTab(
      `?csp=default-src 'self'`,
      undefined,
      `kit.configure({ workerUrl: '/decode-worker.js' })`,
    );
    assert.ok(Math.abs((await band()).x - (track.x + track.width * 0.4)) < 1);
    assert.deepEqual(page.errors, []);
  });

  it('players go on in a hidden page', async () => {
    const page = await chrome.open(site.url);
    await page.evaluate(`(async () => {
      window.playback = new kit.Playback();
      window.asset = await kit.createAsset('/media/long-groups.mp4');
      window.player = playback.player(asset, { clock: 'free' });
    })()`);
    await chrome.open(site.url);
    const seen = await page.evaluate(`(async () => {
      const driven = Object.assign(playback.player(asset), { time: 10 });
      await driven.ready();
      let frames = 0;
      player.addEventListener('frame', () => frames++);
      await new Promise((resolve) => setTimeout(resolve, 2000));
      return { state: document.visibilityState, driven: driven.frameIndex, moving: frames > 10 && player.time > 1.9 };
    })()`);
    assert.deepEqual(seen, { state: 'hidden', driven: 300, moving: true });
  });

  it('the wheel zooms about the pointer, and a sideways swipe pans', async () => {
    const { page, band, track } = await pageWithTab();
    const before = await band();
    await page.mouse.move(before.x, track.y + 10);
    await page.mouse.wheel({ deltaY: -200 });
    await sleep(400);
    const zoomed = await band();
    assert.ok(Math.abs(zoomed.x - before.x) < 1.5 && Math.abs(zoomed.width - 2 * before.width) < 1);
    await page.mouse.wheel({ deltaX: 30 });
    await sleep(100);
    assert.ok(Math.abs((await band()).x - (zoomed.x - 30)) < 1);
  });

  it('a finger spans a clip and two pinch, on a dense screen', async () => {
    const { page, band, track } = await pageWithTab('', {
      width: 400,
      height: 700,
      hasTouch: true,
      deviceScaleFactor: 2.5,
    });
    const [x, y] = [(time) => track.x + (track.width * time) / 10, track.y + 20];
    const finger = await page.touchscreen.touchStart(x(1), y);
    await finger.move(x(3), y);
    await finger.end();
    assert.deepEqual(
      await page.evaluate('[tab.asset.clips[1].start, tab.asset.clips[1].end]'),
      [1, 3],
    );

    await page.type('video-tab >>> [name=name]', 'Mine: ');
    await page.touchscreen.tap(x(9), y);
    assert.match(await page.evaluate('tab.asset.clips[1].name'), /Mine:/);

    const { width } = await band();
    const fingers = [
      await page.touchscreen.touchStart(x(4), y),
      await page.touchscreen.touchStart(x(6), y),
    ];
    await fingers[1].move(x(8), y);
    for (const each of fingers) await each.end();
    assert.ok(Math.abs((await band()).width - 2 * width) < 1);
    assert.equal(await page.evaluate('tab.asset.clips.length'), 2);
  });

  it('a pen spans a clip', async () => {
    const { page, track } = await pageWithTab();
    const session = await page.createCDPSession();
    for (const [type, time] of [
      ['mousePressed', 6],
      ['mouseMoved', 8],
      ['mouseReleased', 8],
    ]) {
      const place = { x: track.x + (track.width * time) / 10, y: track.y + 20 };
      await session.send('Input.dispatchMouseEvent', {
        type,
        ...place,
        button: 'left',
        pointerType: 'pen',
        clickCount: 1,
        force: 0.5,
      });
    }
    assert.deepEqual(
      await page.evaluate('[tab.asset.clips[1].start, tab.asset.clips[1].end]'),
      [6, 8],
    );
  });

  it("Download saves the file's bytes under the asset's name and its own extension", async () => {
    const { page } = await pageWithTab();
    const downloadPath = mkdtempSync(`${tmpdir()}/framewell-`);
    await (
      await page.createCDPSession()
    ).send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
    await page.click('video-tab >>> button.download');
    const saved = `${downloadPath}/a_b_ _c_.mov`;
    for (let tries = 0; tries < 100 && !existsSync(saved); tries++) await sleep(50);
    assert.deepEqual(readFileSync(saved), readFileSync(await mediaPath('blips-44k.mov')));
  });
});
