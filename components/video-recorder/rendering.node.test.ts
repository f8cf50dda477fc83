/* global stage, recorder */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { assertNear, numbersIn, QUADRANTS } from '../../test/support/inspect.mjs';
import { useRecorder } from '../../test/support/recorder.mjs';
import { until } from '../../test/support/server.mjs';

describe('<video-recorder> with a scene', () => {
  const { open } = useRecorder();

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
    await (await find('[name=format]')).select('png');
    await render();
    assert.deepEqual(await page.evaluate('events'), []);
    await render();
    assert.match(await text('[part=problem]'), /may not write PNG frames/);
    await render();
    const names = await page.evaluate('Array.fromAsync(folder.keys())');
    assert.deepEqual(names.map((name) => Number(/(\d+)\.png$/.exec(name)[1])).sort(), [0, 1, 2]);
  });
});
