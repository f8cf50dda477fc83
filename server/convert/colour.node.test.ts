import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { describe, it } from 'node:test';
import { attempt, converted, made } from '../../test/support/conversion.js';
import { args, ffmpeg } from '../../test/support/ffmpeg.mjs';
import { newFolder } from '../../test/support/folders.mjs';
import { assertNear, pictureIn, quadrantsIn } from '../../test/support/inspect.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { QUADRANTS } from '../../test/support/pictures.js';
import { SOAK } from '../../test/support/soak.js';

/** Signals from 0 to 1, each as a bar 32 pixels wide. */
// prettier-ignore
const BARS = [
  [0.1, 0.1, 0.1], [0.38, 0.38, 0.38], [0.58, 0.58, 0.58], [0.75, 0.75, 0.75],
  [0.52, 0.45, 0.38], [0.44, 0.47, 0.54], [0.42, 0.5, 0.36], [0.7, 0.55, 0.45],
];

/** The bars in 10 bits, with the matrix worked out here. */
function barsIn(primaries, transfer) {
  const [red, blue] = [0.2627, 0.0593];
  const codes = BARS.map(([r, g, b]) => {
    const y = red * r + (1 - red - blue) * g + blue * b;
    return [64 + 876 * y, 512 + (448 * (b - y)) / (1 - blue), 512 + (448 * (r - y)) / (1 - red)];
  });
  const planes = [0, 1, 2].map(
    (plane) =>
      `'${codes.map((code, n) => `eq(floor(8*X/W),${n})*${Math.round(code[plane])}`).join('+')}'`,
  );
  const tags = `range=tv:colorspace=bt2020nc:color_primaries=${primaries}:color_trc=${transfer}`;
  const graph = `color=s=256x32:d=0.08,format=yuv420p10le,geq=${planes.join(':')},setparams=${tags}`;
  const stated = args`-color_range tv -colorspace bt2020nc -color_primaries ${primaries} -color_trc ${transfer}`;
  return made('bars.mkv', (path) => ffmpeg`-filter_complex ${graph} -c:v ffv1 ${stated} ${path}`);
}

async function barsOf(path) {
  const at = await pictureIn(path);
  return BARS.map((_, n) => at(32 * n + 16, 16).slice(0, 3));
}

/** From zimg and ffmpeg's `tonemap`, with 203 nits as white and the Möbius curve. */
// prettier-ignore
const EXPECTED = {
  'bt2020 arib-std-b67': [[16, 16, 16], [101, 101, 101], [164, 164, 164], [215, 215, 215], [156, 119, 97], [110, 129, 152], [96, 140, 89], [216, 118, 95]],
  'bt2020 smpte2084': [[5, 5, 5], [100, 100, 100], [215, 215, 215], [255, 255, 255], [202, 120, 81], [101, 143, 200], [64, 180, 69], [254, 88, 54]],
  'smpte432 bt709': [[26, 26, 26], [97, 97, 97], [148, 148, 148], [191, 191, 191], [136, 114, 94], [110, 120, 139], [102, 128, 88], [186, 138, 111]],
  'smpte431 bt709': [[26, 26, 26], [97, 97, 97], [148, 148, 148], [191, 191, 191], [135, 114, 95], [111, 120, 139], [104, 128, 88], [184, 138, 111]],
  'bt2020 bt709': [[26, 26, 26], [97, 97, 97], [148, 148, 148], [191, 191, 191], [144, 112, 94], [105, 121, 140], [94, 130, 87], [200, 135, 110]],
};

describe('converting colours', () => {
  for (const [tags, expected] of Object.entries(EXPECTED).slice(0, SOAK ? undefined : 1)) {
    it(`gives ${tags} the colours that zimg gives it`, async () => {
      const { target } = await converted(await barsIn(...tags.split(' ')));
      assertNear(await barsOf(target), expected, 3);
    });
  }

  it("finds its table in a folder whose name means something in a filter's text", async () => {
    const folder = `${newFolder()}/it's a:b,c;[d] \\e=`;
    mkdirSync(folder);
    const { target } = await attempt(await mediaPath('colours-p3.mp4'), {}, folder);
    assertNear((await quadrantsIn(`file:${target}`))[3], QUADRANTS[3], 2);
  });

  if (!SOAK) return;
  const taggedAs = async (matrix, planes) =>
    made(
      'a.mp4',
      (path) =>
        ffmpeg`-f lavfi -i ${`color=s=64x64:d=0.08,format=yuv420p,geq=${planes.join(':')}`}
        -bsf:v ${`h264_metadata=matrix_coefficients=${matrix}`} ${path}`,
    );

  it('reads untagged VP9 as BT.601 at any size, as Chrome does', async () => {
    const { target } = await converted(await mediaPath('colours-untagged-hd.webm'));
    assertNear(await quadrantsIn(target), QUADRANTS, 3);
  });

  it("reads ProRes's colours where only its container states them", async () => {
    const bars = await barsIn('bt2020', 'arib-std-b67');
    const source = await made(
      'a.mov',
      (path) =>
        ffmpeg`-i ${bars} -c:v prores_ks -profile:v 4444 -colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67
        -bsf:v prores_metadata=color_primaries=unknown:color_trc=unknown:colorspace=unknown ${path}`,
    );
    assertNear(await barsOf((await converted(source)).target), EXPECTED['bt2020 arib-std-b67'], 3);
  });

  it('reads YCgCo', async () => {
    const [r, g, b] = QUADRANTS[0].map((part) => part / 255);
    const planes = [
      16 + 219 * (r / 4 + g / 2 + b / 4),
      128 + 224 * (g / 2 - r / 4 - b / 4),
      128 + 224 * (r / 2 - b / 2),
    ];
    const { target } = await converted(await taggedAs(8, planes));
    assertNear((await quadrantsIn(target))[0], QUADRANTS[0], 3);
  });

  it('reads a reserved tag as none, and names a matrix that it cannot convert', async () => {
    assertNear(
      (await quadrantsIn((await converted(await taggedAs(3, [126, 128, 128]))).target))[0],
      QUADRANTS[3],
      1,
    );
    await assert.rejects(attempt(await taggedAs(14, [126, 128, 128])), { message: /ictcp/ });
  });
});
