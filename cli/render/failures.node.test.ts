import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { before, describe, it } from 'node:test';
import { assertNear, numbersIn, pictureIn, streamsIn, upTo } from '../../test/support/inspect.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { NUMBERS_SCENE, renderFolder, SMALL } from '../../test/support/render-command.mjs';
import { framewell, until } from '../../test/support/server.mjs';
import { SOAK } from '../../test/support/soak.js';

const FILES = {
  'numbers.ts': NUMBERS_SCENE,
  'waits.js': `
    export default async ({ settings: { step } }) => {
      const context = new OffscreenCanvas(64, 64).getContext('2d');
      const never = new Promise(() => console.log('stuck'));
      if (step === 'make') await never;
      while (step === 'loop');
      return { canvas: context.canvas, draw: async ({ frame }) => frame < 2 || never };
    };`,
  'depth.js': `export default {
    canvas: new OffscreenCanvas(1024, 64), data: true, duration: 1,
    draw: () => new Float32Array(1024 * 64).map((_, i) => 0.2 + (i % 1024) / 20000 + (i % 1024 > 500) * 0.5),
  };`,
  'page.html': `<canvas width="64" height="64"></canvas><script>
    const context = document.querySelector('canvas').getContext('2d');
    context.fillStyle = 'rgb(200 40 40)';
    window.framewellScene = { canvas: context.canvas, draw: ({ frame }) => frame < 2 ? context.fillRect(0, 0, 64, 64) : missing() };
  </script>`,
  'stuck.js': `export default { canvas: new OffscreenCanvas(64, 64),
    draw: ({ frame }) => frame < 2 ? new Float32Array(4096) : new Promise(() => setTimeout(() => never())) };`,
  'broken.js': 'export default {\n  draw( }',
};

describe('framewell render, when it is stopped or fails', () => {
  const { folder, at, start, render, rendered } = renderFolder(FILES);

  before(async () => copyFileSync(await mediaPath('blips.mp4'), at('clip.mp4')));

  if (SOAK)
    it('leaves valid files at Ctrl-C', async () => {
      const child = start(`numbers.ts ${SMALL} --duration 600 -o stopped.mov --json`);
      await until(() => child.text.includes('"frame":10,'));
      child.kill('SIGINT');
      assert.equal(await child.status, 130);
      const { frames, cancelled } = JSON.parse(child.text.trim().split('\n').at(-1));
      assert.deepEqual([cancelled, await numbersIn(at('stopped.mov'))], [true, upTo(frames)]);
      assertNear(Number((await streamsIn(at('stopped.mov'))).sound.duration), frames / 24, 0.001);
    });

  if (SOAK)
    it('resumes at the first missing PNG with the same pixels, and only with the same settings', async () => {
      const line = `numbers.ts ${SMALL} --start 1 --duration 0.25 --shutter 0.5 -o shot/x_####.png`;
      const frames = () => upTo(6, 24).map((n) => readFileSync(at(`shot/x_00${n}.png`)));
      await rendered(line);
      const whole = frames();
      for (const n of [27, 29]) rmSync(at(`shot/x_00${n}.png`));
      assert.match((await render(line)).text, /x_0024.png exists/);
      assert.match(
        (await render(line, '--resume', '--set', 'look=clay')).text,
        /settings was \{\} and is \{"look":"clay"\}/,
      );
      await render(line, '--overwrite', '--set', 'failAt=24');
      assert.match(await rendered(line, '--resume'), /3 frames of/);
      assert.deepEqual(frames(), whole);
    });

  if (SOAK)
    it("shows a script's error with its place, and keeps the frames before it", async () => {
      const [inModule, inPage] = [
        await render(`numbers.ts ${SMALL} --duration 1 --set failAt=3 -o failed.mp4`),
        await render('page.html --duration 1 -o page.mp4'),
      ];
      assert.match(inModule.text, /frame 3: boom\n\s+at numbers.ts:8:\d+/);
      assert.match(inPage.text, /missing is not defined\n\s+at page.html:4:\d+/);
      assert.deepEqual([inModule.status, await numbersIn(at('failed.mp4'))], [1, upTo(3)]);
      assertNear((await pictureIn(at('page.mp4'), 1))(9, 9), [200, 40, 40, 255], 3);
      assert.match(
        (await render('stuck.js --duration 1 -o failed.mp4 --overwrite')).text,
        /never is not defined\n\s+at stuck.js:2/,
      );
      assert.deepEqual(
        [await numbersIn(at('failed.mp4')), await numbersIn(at('failed.mp4.failed.mp4'))],
        [upTo(3), [0, 0]],
      );
      assert.match((await render('broken.js --duration 1 -o x.mp4')).text, /broken.js:2:8/);
    });

  if (SOAK)
    it('says what a scene that never resolves is waiting for, and gives up', async () => {
      const cases = { make: /promise that is to give/, loop: /endless loop/, draw: /draw\(\)/ };
      await Promise.all(
        Object.entries(cases).map(async ([step, what]) => {
          const size = '--width 64 --height 64 --duration 1';
          const { status, text } = await render(
            `waits.js ${size} --timeout 4 --set step=${step} -o ${step}.mp4`,
          );
          assert.match(
            text,
            new RegExp(`Waiting for .*${what.source}[^]*waiting 4 s for .*${what.source}`),
          );
          assert.equal(status, 1);
        }),
      );
      assert.equal((await streamsIn(at('draw.mp4'))).picture.nb_frames, '2');
    });

  if (SOAK)
    it('exits with 130 at Ctrl-C while it waits for a scene', async () => {
      const args = 'render waits.js --duration 1 --set step=make -o x.mp4'.split(' ');
      const child = framewell(args, { built: true, cwd: folder });
      await until(() => child.text.includes('stuck'));
      child.kill('SIGINT');
      assert.equal(await child.status, 130);
    });

  if (SOAK)
    it('refuses bad options and existing files before it renders', async () => {
      const cases = {
        'depth.js -o clip.mp4': /exists. Add --overwrite/,
        'depth.js -o x.mp4 --fps 500': /fps must be a number from 1 to 120/,
        'depth.js -o x.mp4 --resolution 720p': /is 1024×64|65536 numbers.*1280×720/,
        'depth.js -o x.gif': /must end in/,
        'depth.js -o x.mov --codec hevc': /prores or prores4444/,
        'depth.js -o x.mp4 --alpha': /has no alpha/,
        'depth.js --codec hevc -o x.mp4': /the -o before it/,
        'depth.js -o x.mp4 --options {"fsp":24}': /"fsp" is not one of/,
        'absent.js -o x.mp4': /does not exist/,
      };
      for (const [line, pattern] of Object.entries(cases)) {
        const { status, text } = await render(line);
        assert.match(text, pattern);
        assert.deepEqual([status, existsSync(at('x.mp4'))], [1, false]);
      }
      const { text } = await render('depth.js --fps fast --json -o x.mp4');
      assert.match(text, /^\{"type":"error","code":"bad-argument","message":"option '--fps/m);
    });
});
