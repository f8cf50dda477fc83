import assert from 'node:assert/strict';
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { before, describe, it } from 'node:test';
import { ffmpeg } from '../../test/support/ffmpeg.mjs';
import {
  assertNear,
  clicksIn,
  numbersIn,
  pictureIn,
  QUADRANTS,
  quadrantsIn,
  streamsIn,
} from '../../test/support/inspect.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { framewell, newFolder, until } from '../../test/support/server.mjs';
import { SOAK } from '../../test/support/soak.js';

const folder = newFolder();
const at = (name) => join(folder, name);
const upTo = (count, from = 0) => Array.from({ length: count }, (_, i) => from + i);

const FILES = {
  'waits.js': `
    export default async ({ settings: { step } }) => {
      const context = new OffscreenCanvas(64, 64).getContext('2d');
      const never = new Promise(() => console.log('stuck'));
      if (step === 'make') await never;
      while (step === 'loop');
      return { canvas: context.canvas, draw: async ({ frame }) => frame < 2 || never };
    };`,
  'numbers.ts': `
    import { paint } from ${JSON.stringify(resolve('test/support/paint.ts'))};
    export default ({ width, height, settings }) => {
      const context = new OffscreenCanvas(width, height).getContext('2d');
      return {
        canvas: context.canvas,
        draw({ frame, jitter }): void {
          if (frame === settings.failAt) throw new Error('boom');
          paint(context, frame);
          context.clearRect(jitter.x, height - 32, 32, 32);
        },
        sound(audio) {
          const tone = new OscillatorNode(audio, { frequency: 1000 });
          tone.connect(audio.destination);
          tone.start(0.2);
          tone.stop(0.25);
        },
      };
    };`,
  'depth.js': `export default {
    canvas: new OffscreenCanvas(1024, 64), data: true, duration: 1,
    draw: () => new Float32Array(1024 * 64).map((_, i) => 0.2 + (i % 1024) / 20000 + (i % 1024 > 500) * 0.5),
  };`,
  'player.js': `import { createAsset, Playback } from 'framewell';
    const playback = new Playback();
    const player = playback.player(await createAsset('clip.mp4'), { clock: 'free' });
    const context = new OffscreenCanvas(320, 180).getContext('2d');
    export default { canvas: context.canvas, playback, draw: () => context.drawImage(player.frame, 0, 0, 320, 180) };`,
  'half-white.js': `const context = new OffscreenCanvas(64, 64).getContext('2d');
    context.fillStyle = 'rgb(255 255 255 / 0.533)';
    context.fillRect(0, 0, 64, 64);
    export default { canvas: context.canvas, duration: 0.04, draw() {} };`,
  'page.html': `<canvas width="64" height="64"></canvas><script>
    const context = document.querySelector('canvas').getContext('2d');
    context.fillStyle = 'rgb(200 40 40)';
    window.framewellScene = { canvas: context.canvas, draw: ({ frame }) => frame < 2 ? context.fillRect(0, 0, 64, 64) : missing() };
  </script>`,
  'stuck.js': `export default { canvas: new OffscreenCanvas(64, 64),
    draw: ({ frame }) => frame < 2 ? new Float32Array(4096) : new Promise(() => setTimeout(() => never())) };`,
  'broken.js': 'export default {\n  draw( }',
};

const SMALL = '--width 320 --height 192 --samples 2';
const start = (line, ...more) =>
  framewell(['render', ...line.split(' '), ...more], { built: true, cwd: folder });

async function render(line, ...more) {
  const child = start(line, ...more);
  return { status: await child.status, text: child.text };
}

async function rendered(...args) {
  const { status, text } = await render(...args);
  assert.equal(status, 0, text);
  return text;
}

describe('framewell render', () => {
  before(async () => {
    for (const [name, text] of Object.entries(FILES)) writeFileSync(at(name), text);
    copyFileSync(await mediaPath('blips.mp4'), at('clip.mp4'));
  });

  if (SOAK)
    it('puts one output on black where another keeps the alpha, in 8 and 16 bits', async () => {
      for (const codec of ['png', 'png16']) {
        await rendered(
          `half-white.js -o flat-${codec}/ -o alpha-${codec}/ --codec ${codec} --alpha`,
        );
        const pixelIn = async (name) =>
          (await pictureIn(at(`${name}-${codec}/frame_0000.png`)))(9, 9);
        const pixels = [await pixelIn('flat'), await pixelIn('alpha')];
        assertNear(
          pixels,
          [
            [136, 136, 136, 255],
            [255, 255, 255, 136],
          ],
          1,
          codec,
        );
      }
    });

  if (SOAK)
    it('writes every format in one go, with all frames, their colours and their sound', async () => {
      const formats = {
        'a.mp4': ['--bitrate 2M', 'h264 High yuv420p aac'],
        'b.mp4': ['--codec hevc', 'hevc Main 10 yuv420p10le aac'],
        'c.mov': ['', 'prores HQ yuv422p10le pcm_s24le'],
        'd.mov': ['--codec prores4444', 'prores 4444 yuva444p12le pcm_s24le'],
        'e.mkv': ['', 'cfhd  gbrp12le pcm_s24le'],
        'f%d:.mkv': ['--codec cineform --alpha', 'cfhd  gbrap12le pcm_s24le'],
      };
      const outputs = Object.entries(formats).map(([name, [flags]]) =>
        `-o ${name} ${flags}`.trim(),
      );
      const text = await rendered(
        `numbers.ts ${SMALL} --fps 30000/1001 --duration 0.4 ${outputs.join(' ')} -o 100%/ -o deep_%03d.png --codec png16 --alpha`,
      );
      assert.match(text, /100% 12\/12[^]*12 frames of 320×192 at 29.97 fps/);

      for (const [name, [, expected]] of Object.entries(formats)) {
        const path = `file:${at(name)}`;
        const { picture, sound, duration } = await streamsIn(path);
        assert.equal(
          [picture.codec_name, picture.profile, picture.pix_fmt, sound.codec_name].join(' '),
          expected,
        );
        assert.deepEqual(
          [await numbersIn(path), picture.color_primaries, picture.color_transfer],
          [upTo(12), 'bt709', 'bt709'],
        );
        assertNear([duration, await clicksIn(path)], [0.4004, 0.2], 0.002, name);
        assertNear(await quadrantsIn(path), QUADRANTS, 3, name);
        assertNear(
          (await pictureIn(path))(8, 184),
          [0, 0, 0, /yuva|gbrap/.test(expected) ? 0 : 255],
          3,
          name,
        );
      }
      assert.equal(readdirSync(at('100%')).filter((name) => name.endsWith('.png')).length, 12);
      assert.equal((await streamsIn(at('deep_011.png'))).picture.pix_fmt, 'rgba64be');
      const [deep, plain] = [at('deep_011.png'), at('100%/frame_0011.png')];
      assert.deepEqual([await numbersIn(deep), await numbersIn(plain)], [[11], [11]]);
      assert.deepEqual(await quadrantsIn(plain), QUADRANTS);
      // The last pixel is grey, 128, and the first of frame 11 is white.
      const [greys, lumas] = [
        await ffmpeg`-i ${deep} -f rawvideo -`,
        await ffmpeg`-i ${at('c.mov')} -vf trim=start_frame=11 -f rawvideo -`,
      ];
      assertNear(
        [greys.readUInt16BE(greys.length - 4), lumas.readUInt16LE(0)],
        [128 * 257, 940],
        1,
      );
      assert.deepEqual(
        readdirSync(folder).filter((name) => /partial|tmp/.test(name)),
        [],
      );
    });

  if (SOAK)
    it('keeps a depth ramp to a step and a half of twelve bits in CineForm, from JSON and to JSON', async () => {
      writeFileSync(
        at('job.json'),
        `\ufeff${JSON.stringify({ scene: 'depth.js', fps: 2, samples: 1, outputs: [{ path: 'depth.mkv' }], json: true })}`,
        'utf16le',
      );
      const lines = (await rendered('--options job.json'))
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      assert.deepEqual(
        lines.map(({ type, frame, frames }) => [type, frame ?? frames]),
        [
          ['progress', 1],
          ['progress', 2],
          ['summary', 2],
        ],
      );
      const planes = await ffmpeg`-i ${at('depth.mkv')} -frames:v 1 -f rawvideo -`;
      const errors = upTo(1024).map((x) =>
        Math.abs(
          planes.readUInt16LE((32 * 1024 + x) * 2) - (0.2 + x / 20000 + (x > 500) * 0.5) * 4095,
        ),
      );
      assertNear(errors.sort((a, b) => a - b)[512], 0, 1.5);
    });

  if (SOAK)
    it('plays the videos beside a scene that imports the kit', async () => {
      await rendered('player.js -o player.mp4 --start 0.9 --end 1.2 --fps 30 --samples 1');
      assert.deepEqual(await numbersIn(at('player.mp4')), upTo(9, 27));
      assertNear(await clicksIn(at('player.mp4')), [0.1], 0.002);
    });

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
