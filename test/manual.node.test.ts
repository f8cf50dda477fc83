import { numbersIn } from './support/inspect.mjs';
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { numberIn } from './support/consumer-project.mjs';
import { mediaPath } from './support/media.mjs';
import { startServer } from './support/server.mjs';
import { useBrowser, useSite } from './support/site.mjs';

const examplesIn = (text) => [...text.matchAll(/```js\n([^]*?)```/g)].map(([, code]) => code);
const examplesUnder = (page, heading) =>
  examplesIn(readFileSync(`docs/${page}.md`, 'utf8').split(`# ${heading}`)[1].split('\n## ')[0]);
const SHOWN = numberIn("document.querySelector('canvas')");

describe("the manual's examples", () => {
  const site = useSite();
  const chrome = useBrowser();

  /** `before` runs first, in the same page. */
  async function run(test, code, before = '') {
    const page = await chrome.open(site.url);
    test.after(() => page.close());
    const script = code
      .replace(/import (.*) from 'framewell'/, 'const $1 = kit')
      .replace(/import 'framewell.*/, '')
      .replaceAll('intro.mp4', '/media/plain.mp4')
      .replaceAll('explosion.webm', '/media/alpha-vp9.webm');
    await page.evaluate(
      `document.body.innerHTML = '<canvas width=320 height=180></canvas><input type=file>'; ${before}`,
    );
    await page.evaluate(
      `(async () => { ${script}\n await new Promise(requestAnimationFrame); })()`,
    );
    return page;
  }

  it('all run', async (t) => {
    // The server's examples are for Node, and the library's one needs a server: see below.
    const pages = readdirSync('docs').filter((name) => /^(?!server|libraries).*md$/.test(name));
    const examples = ['../README.md', ...pages].flatMap((name) =>
      examplesIn(readFileSync(`docs/${name}`, 'utf8')),
    );
    assert.ok(examples.length >= 20);
    for (const code of examples) assert.deepEqual((await run(t, code)).errors, [], code);
  });

  it("start the first player at its first frame, whatever the page's age", async (t) => {
    const late = `const { requestAnimationFrame: request } = window;
      window.requestAnimationFrame = (draw) => request(() => draw(61_500));`;
    const page = await run(t, examplesUnder('players', 'Players')[0], late);
    assert.equal(await page.evaluate(SHOWN), 0);
  });

  it('play a local file, with and without a copy', async (t) => {
    const [copied, located] = examplesUnder('players', 'Play a local file');
    for (const [code, condition] of [
      [copied, `${SHOWN} > 5`],
      [
        located,
        `document.querySelector('canvas').getContext('2d').getImageData(9, 99, 1, 1).data[3] > 0`,
      ],
    ]) {
      const page = await run(t, code);
      await (await page.$('input')).uploadFile(await mediaPath('plain.mp4'));
      await page.waitForFunction(condition);
      assert.deepEqual(page.errors, []);
    }
  });

  it("record a driven player's own frame in each step of a take", async (t) => {
    const [code] = examplesUnder('movies', 'Record a running game');
    const page = await run(t, `${code}; window.saved = await stage.save(file);`);
    assert.deepEqual(await numbersIn(await page.evaluate('saved')), [0, 1, 2, 3, 4, 5]);
  });

  it('undo edits in the host', async (t) => {
    const page = await run(t, examplesUnder('video-tab', 'Use your own undo')[0]);
    const clips = () => page.$eval('video-tab', (tab) => tab.asset.clips.map(({ start }) => start));
    await (await page.waitForSelector('video-tab >>> [part=ruler]', { visible: true })).focus();
    for (const key of ['ArrowRight', 'i', 'ArrowRight', 'i']) await page.keyboard.press(key);
    assert.deepEqual(await clips(), [0.067]);
    await page.keyboard.down('Control');
    for (const expected of [[0.033], []]) {
      await page.keyboard.press('z');
      assert.deepEqual(await clips(), expected);
    }
  });

  it('put all three elements on one library behind a token', async (t) => {
    const { url } = await startServer(t, { token: 'secret', allowedOrigins: [site.url] });
    const [code] = examplesUnder('libraries', 'Use one library');
    const page = await run(
      t,
      code.replace('http://127.0.0.1:7350', url),
      `document.querySelector('canvas').getContext('2d').fillRect(0, 0, 9, 9)`,
    );
    const loads = () =>
      page.$eval(
        'video-tab',
        (tab) =>
          new Promise((resolve) => tab.addEventListener('load', () => resolve(tab.asset.name))),
      );

    const uploaded = loads();
    await (await page.$('video-picker >>> [type=file]')).uploadFile(await mediaPath('plain.mp4'));
    assert.equal(await uploaded, 'plain');

    const recorded = loads();
    for (const button of ['.open', '.start'])
      await page.locator(`video-recorder >>> ${button}`).click();
    await page.waitForFunction(`document.querySelector('video-recorder').take?.time > 0.2`);
    await page.locator('video-recorder >>> .stop').click();
    assert.match(await recorded, /^Recording/);
  });
});
