import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { after, before, describe, it } from 'node:test';
import { span } from '../codec/numbers.js';
import { decodedFrames } from './support/ffmpeg.mjs';
import { SHARED_MEDIA } from './support/media.mjs';
import { sumOf } from './support/pictures.js';
import { useBrowser } from './support/site.mjs';

const BUNNY = `${SHARED_MEDIA}/bunny-b-pyramid.mp4`;

describe('the demo', () => {
  const chrome = useBrowser();
  let server;
  let url;
  before(async () => {
    // With no ffmpeg to be found, videos are kept in the browser as they are.
    server = spawn(process.execPath, ['scripts/start.mjs'], {
      env: { ...process.env, PORT: '0', PATH: '' },
    });
    const said = String(await once(server.stdout, 'data'));
    assert.match(said, /in the browser/);
    [url] = /http\S+/.exec(said);
  });
  after(() => server.kill());

  it('opens on its sample, with both sprites drawn', async () => {
    const page = await chrome.open(url);
    await page.waitForFunction(`(() => {
      const context = new OffscreenCanvas(2, 1).getContext('2d');
      context.drawImage(document.querySelector('#sprites'), 0, 0, 2, 1);
      const { data } = context.getImageData(0, 0, 2, 1);
      return data[3] > 0 && data[7] > 0;
    })()`);
    assert.deepEqual(page.complaints, []);
    await page.close();
  });

  const skip = !existsSync(BUNNY) && '../shared/media is absent';
  it("scrubs a real file both ways, and draws ffmpeg's own frames", { skip }, async () => {
    const expected = await decodedFrames(BUNNY);
    const page = await chrome.open(url);
    await (await page.$('video-picker >>> [type=file]')).uploadFile(BUNNY);
    await page.waitForFunction(
      `(window.tab = document.querySelector('video-tab')).asset?.duration === 4`,
    );
    await page.evaluate(`{
      const { drawImage } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.drawImage = function (source, ...place) {
        drawImage.call(this, source, ...place);
        if (source instanceof VideoFrame && tab.shadowRoot.contains(this.canvas)) {
          (${sumOf})(source.clone()).then((sum) => (window.drawn = sum));
        }
      };
    }`);
    const drawn = (frame) => page.waitForFunction(`window.drawn === ${expected[frame].sum}`);

    const ruler = await (
      await page.waitForSelector('video-tab >>> [part=ruler]', { visible: true })
    ).boundingBox();
    const over = (frame) => [ruler.x + (ruler.width * (frame + 0.5)) / 120, ruler.y + 10];
    await page.mouse.move(...over(5));
    await page.mouse.down();
    for (const frame of [100, 31, 77, 60]) {
      await page.mouse.move(...over(frame), { steps: 15 });
      await drawn(frame);
    }
    await page.mouse.up();
    for (const [key, frames] of [
      ['ArrowLeft', span(59, 0)],
      ['ArrowRight', span(1, 119)],
    ]) {
      for (const frame of frames) await page.keyboard.press(key).then(() => drawn(frame));
    }
  });
});
