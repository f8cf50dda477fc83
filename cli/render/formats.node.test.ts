import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { ffmpeg } from '../../test/support/ffmpeg.mjs';
import {
  assertNear,
  clicksIn,
  numbersIn,
  pictureIn,
  QUADRANTS,
  quadrantsIn,
  streamsIn,
  upTo,
} from '../../test/support/inspect.mjs';
import { NUMBERS_SCENE, renderFolder, SMALL } from '../../test/support/render-command.mjs';
import { SOAK } from '../../test/support/soak.js';

const FILES = {
  'numbers.ts': NUMBERS_SCENE,
  'depth.js': `export default {
    canvas: new OffscreenCanvas(1024, 64), data: true, duration: 1,
    draw: () => new Float32Array(1024 * 64).map((_, i) => 0.2 + (i % 1024) / 20000 + (i % 1024 > 500) * 0.5),
  };`,
  'half-white.js': `const context = new OffscreenCanvas(64, 64).getContext('2d');
    context.fillStyle = 'rgb(255 255 255 / 0.533)';
    context.fillRect(0, 0, 64, 64);
    export default { canvas: context.canvas, duration: 0.04, draw() {} };`,
};

describe("framewell render's formats", () => {
  const { folder, at, rendered } = renderFolder(FILES);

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
});
