import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { attempt, converted, indexOf, made, near } from '../../test/support/conversion.js';
import { decodedFrames, ffmpeg, ffprobe } from '../../test/support/ffmpeg.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { BLUE, GREEN, GREY, QUADRANTS, RED } from '../../test/support/pictures.js';
import { SOAK } from '../../test/support/soak.js';

/** Each frame's four quadrants, read as BT.709 or, for a poster, as a JPEG is. */
async function quadrantsIn(path) {
  const matrix = path.endsWith('.jpg') ? 'bt601' : 'bt709';
  const filter = `scale=in_color_matrix=${matrix}:flags=accurate_rnd+full_chroma_int,format=gbrp,scale=2:2:flags=neighbor,format=rgb24`;
  const bytes = [...(await ffmpeg`-i ${path} -an -vf ${filter} -f rawvideo -`)];
  return Array.from({ length: bytes.length / 12 }, (_, n) => bytes.slice(n * 12, n * 12 + 12));
}
const nearColours = (actual, expected, levels) =>
  expected.flat().forEach((value, i) => near(actual[i], value, levels, `${actual} at ${i}`));

async function firstSoundIn(path) {
  const bytes = await ffmpeg`-i ${path} -vn -ac 1 -ar 48000 -f s8 -`;
  return Int8Array.from(bytes).findIndex((value) => Math.abs(value) > 8) / 48_000;
}

const someUnlessSoak = (_, n) => SOAK || n % 3 === 0;

describe('converting', () => {
  const looks = {
    'colours-601-hd': QUADRANTS,
    'colours-full': QUADRANTS,
    'colours-full-untagged': QUADRANTS,
    'colours-untagged-sd': QUADRANTS,
    'colours-untagged-hd': QUADRANTS,
    'turned-270': [GREEN, GREY, RED, BLUE],
    mirrored: [GREEN, RED, GREY, BLUE],
    'upside-down': [BLUE, GREY, RED, GREEN],
    transposed: [RED, BLUE, GREEN, GREY],
    'tall-pixels-turned': [BLUE, RED, GREY, GREEN],
  };
  for (const [name, colours] of Object.entries(looks).filter(someUnlessSoak)) {
    it(`shows ${name}.mp4 upright and in its colours, in the poster too`, async () => {
      const { target, poster } = await converted(await mediaPath(`${name}.mp4`));
      const [first] = await quadrantsIn(target);
      nearColours(first, colours, 3);
      nearColours((await quadrantsIn(poster))[0], first, 3);
    });
  }

  const codings = {
    'a.mp4': '-c copy',
    'a.avi': '-c:v libx264',
    'b.avi': '-c:v mpeg4 -bf 2',
    'a.vob': '-bf 2 -s 160x128 -q:v 20',
    'a.m2v': '-bf 2',
    'a.h264': '-c copy',
  };
  for (const [name, coding] of Object.entries(codings).filter(someUnlessSoak))
    it(`keeps each frame of ${name} once, at 30000/1001`, async () => {
      const film = await mediaPath('ntsc.mp4');
      const { target, info } = await converted(
        await made(name, (path) => ffmpeg`-i ${film} ${coding.split(' ')} ${path}`),
      );
      assert.equal(info.frameRate, 30_000 / 1001);
      const bars =
        await ffmpeg`-i ${target} -vf crop=iw:2:0:4,scale=20:1:flags=neighbor,format=gray -f rawvideo -`;
      const numbers = Array.from({ length: 90 }, (_, n) =>
        bars
          .subarray(n * 20, n * 20 + 20)
          .reduce((sum, bar, bit) => sum + (bar > 128) * 2 ** bit, 0),
      );
      assert.deepEqual(numbers, [...numbers.keys()]);
    });

  for (const [shift, seconds, blip] of [
    [1, 4, 0],
    [0.25, 3, 0.75],
    [-1, 4, 1],
  ].filter(someUnlessSoak)) {
    it(`lasts ${seconds} s and stays in sync when the picture starts ${shift} s after the sound`, async () => {
      const [picture, sound] = await Promise.all(['plain.mp4', 'blips-flac.mp4'].map(mediaPath));
      const source = await made(
        'a.mkv',
        (path) =>
          ffmpeg`-itsoffset ${2 + shift} -i ${picture} -itsoffset 2 -i ${sound} -map 0:v -map 1:a -c:v copy
          -af atrim=end_sample=144000 -c:a flac -copyts ${path}`,
      );
      const { target, info } = await converted(source);
      near(info.duration, seconds, 0.1, 'the length');
      near(await firstSoundIn(target), blip, 0.005, 'the first blip');
    });
  }

  for (const coding of ['-c:v rawvideo -pix_fmt uyvy422', '-c:v huffyuv']) {
    it(`removes interlacing from ${coding}`, async () => {
      const fields =
        "color=s=64x64:r=50:d=0.4,format=yuv422p,geq='if(gt(N,4),235,16)':128:128,interlace=lowpass=off";
      const source = await made(
        'a.mov',
        (path) => ffmpeg`-f lavfi -i ${fields} ${coding.split(' ')} -field_order tt ${path}`,
      );
      const rows =
        await ffmpeg`-i ${(await converted(source)).target} -vf crop=2:8:20:20,format=gray -f rawvideo -`;
      assert.ok(rows.every((value, i) => Math.abs(value - rows[i & ~15]) < 8));
    });
  }

  it('joins a broadcast stream whose clock starts again', async () => {
    const part = readFileSync(await mediaPath('other.ts'));
    const { info } = await converted(
      await made('joined', (path) => writeFileSync(path, Buffer.concat([part, part]))),
    );
    near(info.duration, 6, 0.1, 'the length');
  });

  it('copies a file that conforms, and drops its location either way', async () => {
    const first = await converted(await mediaPath('with-sound.mp4'));
    for (const [from, copied] of [
      [first.target, true],
      [await mediaPath('plain.mp4'), false],
    ]) {
      const source = await made(
        'a.mp4',
        (path) =>
          ffmpeg`-i ${from} -c copy -metadata location=+48.8577+002.2950/ -metadata:s:v handler_name=Secret -metadata title=Secret ${path}`,
      );
      const { target, info } = await converted(source);
      assert.equal(info.copied, copied);
      assert.doesNotMatch(
        JSON.stringify(await ffprobe`-show_format -show_streams ${target}`),
        /48\.8577|Secret/,
      );
      if (copied) assert.deepEqual(await decodedFrames(target), await decodedFrames(from));
    }
  });

  it('refuses a playlist and a concat list that name another file', async () => {
    const other = await mediaPath('other.ts');
    const lists = [
      `#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n${other}\n#EXT-X-ENDLIST\n`,
      "ffconcat version 1.0\nfile 'b.ts'\n",
    ];
    for (const text of lists) {
      const source = await made('a.mp4', (path) => writeFileSync(path, text));
      writeFileSync(source.replace('a.mp4', 'b.ts'), readFileSync(other));
      await assert.rejects(attempt(source), { message: /not a video/ });
    }
  });

  it('names the cause of a refusal', async () => {
    const refusals = [
      ['sound-only.mp4', /no picture/],
      ['cut-before-index.mp4', /cut off/],
      ['page.mp4', /not a video/],
      ['plain.mp4', /320×180/, { pixels: 1000 }],
      ['plain.mp4', /lasts 3 s/, { seconds: 2 }],
    ];
    for (const [name, message, limits] of refusals)
      await assert.rejects(attempt(await mediaPath(name), limits), { message });
  });
});

if (SOAK)
  describe(
    'awkward files',
    { skip: !existsSync(await mediaPath('awkward/index.json')) && 'they cannot be made here' },
    async () => {
      for (const { file, width, height, seconds, sound } of await indexOf('awkward')) {
        it(`${file} is upright, in its colours and in sync`, async () => {
          const { target, info } = await converted(await mediaPath(`awkward/${file}`));
          near(info.width, width, 1, 'the width');
          near(info.height, height, 1, 'the height');
          near(info.duration, seconds, 1 / info.frameRate, 'the length');
          assert.equal(info.hasAudio, sound);
          const frames = await quadrantsIn(target);
          for (const frame of [frames[0], frames.at(-1)])
            nearColours(frame, [255, 0, 0, 0, 255, 0, 0, 0, 255, 128, 128, 128], 6);
          const flash = frames.findIndex((frame) => frame.every((value) => value > 250));
          near(flash / info.frameRate, 1, 0.002, 'the flash');
          if (sound) near(await firstSoundIn(target), 1, 0.005, 'the beep');

          const luma =
            await ffmpeg`-i ${target} -an -vf ${`select=between(n\\,${flash}\\,${flash + 2}),crop=2:8:20:20,extractplanes=y`} -fps_mode passthrough -f rawvideo -`;
          near(luma[0], 235, 1, 'white');
          assert.ok(
            luma.every((value, i) => Math.abs(value - luma[i & ~15]) < 8),
            'a frame is combed',
          );
        });
      }
    },
  );
