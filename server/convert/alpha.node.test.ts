import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { describe, it } from 'node:test';
import { converted, made } from '../../test/support/conversion.js';
import { ffmpeg, ffprobe } from '../../test/support/ffmpeg.mjs';
import { assertNear, numbersIn, pictureIn } from '../../test/support/inspect.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { SOAK } from '../../test/support/soak.js';

const COLUMNS = [40, 120, 200, 310];

/** One frame's alpha plane, 320 wide. */
const alphaIn = (path, frame) =>
  ffmpeg`-i ${path} -map 0:v:1 -vf ${`trim=start_frame=${frame},extractplanes=y`} -frames:v 1 -f rawvideo -`;
const columnsOf = (plane) => COLUMNS.map((x) => plane[60 * 320 + x]);

describe('converting a transparent video', () => {
  const names = [
    'alpha-vp9.webm',
    ...(SOAK
      ? ['alpha-vp8.webm', 'alpha-prores.mov', 'alpha-animation.mov', 'alpha-converted.mp4']
      : []),
  ];
  for (const name of names) {
    it(`keeps the alpha of ${name}, and shows other players the picture on black`, async () => {
      const { target, poster, info } = await converted(await mediaPath(name));
      assert.equal(info.hasAlpha, true);
      for (const frame of [0, 31, 59])
        assertNear(columnsOf(await alphaIn(target, frame)), [255, 128, 4 * frame, 0], 2);

      assert.deepEqual(await numbersIn(target), [...Array(60).keys()]);
      const { streams } = await ffprobe`-show_streams ${target}`;
      assert.deepEqual(
        streams.map(({ disposition }) => disposition.default),
        [1, 0],
      );
      const at = await pictureIn(target, 0);
      const onBlack = [
        [200, 40, 40],
        [30, 85, 60],
        [0, 0, 0],
        [0, 0, 0],
      ];
      assertNear(
        COLUMNS.map((x) => at(x, 60).slice(0, 3)),
        onBlack,
        3,
      );

      const inPoster = await pictureIn(poster);
      assertNear(
        [inPoster(30, 50)[0], inPoster(310, 150)[0], inPoster(310, 170)[0]],
        [200, 204, 153],
        4,
      );
    });
  }

  if (SOAK)
    it('drops an alpha that is opaque throughout, and keeps one that starts late', async () => {
      const expected = {
        'alpha-opaque.mov': false,
        'alpha-opaque.webm': false,
        'alpha-from-frame-8.mov': true,
      };
      for (const [name, hasAlpha] of Object.entries(expected))
        assert.equal((await converted(await mediaPath(name))).info.hasAlpha, hasAlpha, name);
    });

  if (!SOAK) return;
  it("keeps a GIF's clear pixels", async () => {
    const { target } = await converted(await mediaPath('alpha.gif'));
    const [opaque, , , clear] = columnsOf(await alphaIn(target, 10));
    assertNear([opaque, clear], [255, 0], 1);
  });

  it('keeps every pixel of a moving, soft alpha within 3 levels, upright and with its audio', async () => {
    const alpha =
      "geq=r=250:g=120:b=30:a='clip(300-6*hypot(X-40-3*N,Y-90)+30*sin(X/5)*sin(Y/7+N/3),0,255)'";
    const flat = await made(
      'flat.mov',
      (path) =>
        ffmpeg`-f lavfi -i ${`color=s=180x320:d=1,format=gbrap,${alpha}`} -f lavfi -i sine=d=1 -c:v qtrle ${path}`,
    );
    const source = await made('turned.mov', async (path) => {
      const bytes = await readFile(flat);
      [0, 1, 0, -1, 0].forEach((value, i) =>
        bytes.writeInt32BE(
          value << 16,
          bytes.lastIndexOf('moov') +
            bytes.subarray(bytes.lastIndexOf('moov')).indexOf('tkhd') +
            44 +
            4 * i,
        ),
      );
      await writeFile(path, bytes);
    });
    const { target, info } = await converted(source);
    assert.deepEqual([info.width, info.height, info.hasAudio], [320, 180, true]);
    const [expected, found] = [
      await ffmpeg`-i ${flat} -vf alphaextract,transpose=clock -f rawvideo -pix_fmt gray -`,
      await ffmpeg`-i ${target} -map 0:v:1 -vf extractplanes=y -f rawvideo -`,
    ];
    assert.equal(found.length, expected.length);
    const worst = found.reduce(
      (most, value, i) => Math.max(most, Math.abs(value - expected[i])),
      0,
    );
    assert.ok(worst <= 3, `${worst} levels out`);
  });
});
