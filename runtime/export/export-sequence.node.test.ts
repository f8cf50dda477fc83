/* global exporting, kit, stage */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import * as fc from 'fast-check';
import {
  assertNear,
  clicksIn,
  numbersIn,
  pictureIn,
  planesIn,
} from '../../test/support/inspect.mjs';
import { quadrantsIn, soundIn, streamsIn, upTo } from '../../test/support/inspect.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';
import { WEBGPU_FLAGS } from '../../scripts/programs.mjs';

const RGB_QUADRANTS = [
  [200, 40, 40],
  [40, 200, 40],
  [40, 40, 200],
  [128, 128, 128],
];

/** Items that follow one another, from `[asset, first frame, end frame]`. */
function backToBack(cuts, fps = 30) {
  let frames = 0;
  return cuts.map(([asset, first, end]) => ({
    asset,
    frames: [first, end],
    at: ((frames += end - first) - end + first) / fps,
  }));
}
const framesOf = (cuts) => cuts.flatMap(([, first, end]) => upTo(end - first, first));
const meanError = (planes, expected) =>
  planes.reduce((sum, value, i) => sum + Math.abs(value - expected(i)), 0) / planes.length;
const largestStep = (samples) =>
  samples.reduce((most, value, i) => Math.max(most, Math.abs(value - (samples[i - 1] ?? 0))), 0);
const peakAt = (samples, time) =>
  Math.max(...samples.subarray(time * 48_000 - 60, time * 48_000 + 60));

describe('exportSequence', () => {
  const inPage = useStage();
  const exported = (...args) => inPage((...given) => exporting.ofSequence(...given), ...args);

  it('joins cuts of videos from different encoders in one track', async () => {
    const cuts = [
      ['plain.mp4', 10, 50],
      ['baseline.mp4', 40, 80],
      ['vp9.mp4', 5, 20],
      ['all-keyframes.mp4', 3, 9],
      ['plain.mp4', 0, 30],
    ];
    const { path, copied, browser } = await exported(backToBack(cuts), {}, { inBrowser: true });
    const expected = framesOf(cuts);
    assert.deepEqual(
      [await numbersIn(path), browser.kit, browser.element],
      [expected, expected, expected],
    );
    assert.equal(copied, 35 + 35 + 0 + 6 + 30);
  });

  it('holds exactly the frames of any cuts at 29.97 fps', async () => {
    const cut = fc
      .tuple(fc.nat(60), fc.integer({ min: 1, max: 30 }))
      .map(([first, count]) => ['ntsc.mp4', first, first + count]);
    const page = await inPage.page();
    const property = fc.property(fc.array(cut, { minLength: 2, maxLength: 4 }), async (cuts) => {
      const items = backToBack(cuts, 29.97).map((item) => ({
        ...item,
        at: Number(item.at.toFixed(3)),
      }));
      const { path, browser } = await page.evaluate(
        (...args) => exporting.ofSequence(...args),
        items,
        { frameRate: 29.97 },
        { inBrowser: true },
      );
      const expected = framesOf(cuts);
      assert.deepEqual(
        [await numbersIn(path), browser.kit, browser.element],
        [expected, expected, expected],
      );
      const { r_frame_rate: rate, duration } = (await streamsIn(path)).picture;
      assert.equal(rate, '30000/1001');
      assertNear(Number(duration), (expected.length * 1001) / 30_000, 1e-5);
    });
    await fc.assert(property, { seed: 17, numRuns: SOAK ? 40 : 3, endOnFailure: true });
    await page.close();
  });

  it('repeats no frame of a video whose times are rounded to milliseconds', async () => {
    const cuts = [
      { asset: 'plain.mkv', frames: [1, 31] },
      { asset: 'plain.mkv', at: 1, offset: 0.333, length: 1 },
    ];
    assert.deepEqual(await numbersIn((await exported(cuts)).path), [
      ...upTo(30, 1),
      ...upTo(30, 10),
    ]);
    const { path } = await exported([{ asset: 'ntsc.mkv', offset: 0.5, length: 1 }]);
    assert.deepEqual(await numbersIn(path), upTo(30, 15));
  });

  it('reverses a clip whole', async () => {
    const { path } = await exported([
      { asset: 'plain.mp4', frames: [10, 40], speeds: [{ at: 0, speed: -1 }] },
    ]);
    assert.deepEqual(await numbersIn(path), upTo(30, 10).reverse());
  });

  it('encodes only the frames of a cross-fade, a fade and a title, and mixes them evenly', async () => {
    const items = [
      { asset: 'plain.mp4', frames: [0, 60] },
      { asset: 'plain.mp4', frames: [15, 90], at: 1.5, fadeOut: 0.5 },
      { kind: 'drawn', track: 1, at: 2.5, length: 0.5 },
    ];
    const { path, frames, copied } = await exported(items);
    // The first frame of a cross-fade and of a fade out is unchanged, and is a keyframe here.
    assert.deepEqual([frames, copied], [120, 46 + 15 + 16]);
    const [output, source] = await Promise.all([
      planesIn(path),
      planesIn(await mediaPath('plain.mp4')),
    ]);
    const black = (i) => (i < 320 * 180 ? 16 : 128);
    assert.ok(meanError(output[50], (i) => (source[50][i] * 2 + source[20][i]) / 3) < 1);
    assert.ok(meanError(output[115], (i) => (source[85][i] + 2 * black(i)) / 3) < 1);
    assertNear((await pictureIn(path, 80))(160, 100), [255, 255, 255, 255], 2);
    assert.ok(meanError(output[80].subarray(0, 320 * 70), (i) => source[50][i]) < 1);
  });

  it('follows speeds, a reversed curve, and gaps', async () => {
    const speeds = [
      { at: 0, speed: 1 },
      { at: 0.5, speed: 1, ease: 'linear' },
      { at: 1, speed: 0.25 },
    ];
    const curve = [
      { at: 0, time: 2, ease: 'linear' },
      { at: 1, time: 1, ease: 'linear' },
    ];
    const { path } = await exported([
      { asset: 'plain.mp4', speeds, length: 2 },
      { asset: 'plain.mp4', curve, at: 2.1 },
    ]);
    const timeAt = (t) => (t < 0.5 ? t : t < 1 ? t - 0.75 * (t - 0.5) ** 2 : 0.8125 + (t - 1) / 4);
    const ramp = upTo(60).map((frame) => Math.floor((timeAt(frame / 30) + 0.0005) * 30));
    assert.deepEqual(await numbersIn(path), [
      ...ramp,
      0,
      0,
      0,
      ...upTo(30).map((frame) => 60 - frame),
    ]);
  });

  it('scales a video of another size, and converts another matrix and range', async () => {
    const names = [
      'colours-709.mp4',
      'colours-709.mp4',
      'colours-full-untagged.mp4',
      'colours-untagged-sd.mp4',
    ];
    const { path } = await exported(
      backToBack(
        names.map((name) => [name, 0, 5]),
        25,
      ),
    );
    for (const frame of [2, 12, 17])
      assertNear(await quadrantsIn(path, frame), RGB_QUADRANTS, 3, `frame ${frame}`);
  });

  it('keeps values that RGB cannot hold in the frames that it encodes', async () => {
    const { path, encoded } = await exported([{ asset: 'out-of-gamut.mp4', frames: [1, 5] }]);
    const [[frame], [, source]] = await Promise.all([
      planesIn(path),
      planesIn(await mediaPath('out-of-gamut.mp4')),
    ]);
    assert.equal(encoded, 4);
    assert.ok(source[0] > 245 && meanError(frame, (i) => source[i]) < 1);
  });

  it('places and tints a video within 3 levels, over an image', async () => {
    const position = { x: 160, y: 120, width: 160, height: 120 };
    const { path } = await exported([
      { asset: 'colours-709.mp4', track: 1, position, tint: [1, 0.5, 1] },
      { kind: 'image', src: '/media/orange.png', length: 0.2 },
    ]);
    const at = await pictureIn(path, 2);
    const found = [at(200, 150), at(280, 150), at(200, 210), at(80, 60)].map((pixel) =>
      pixel.slice(0, 3),
    );
    assertNear(
      found,
      [
        [200, 20, 40],
        [40, 100, 40],
        [40, 20, 200],
        [255, 128, 0],
      ],
      3,
    );
  });

  it('fades a wider picture out behind a narrower one that it cross-fades into', async () => {
    const { path } = await exported([
      { kind: 'drawn', length: 0.1, track: 1, animated: true, speed: 1200, fill: '#00f' },
      { asset: 'out-of-gamut.mp4', length: 1, tint: [0, 1, 0] },
      { kind: 'image', src: '/media/orange.png', at: 0.5, length: 1 },
    ]);
    const [moved, before, half] = await Promise.all(
      [2, 14, 25].map((frame) => pictureIn(path, frame)),
    );
    assertNear([moved(130, 100)[2], moved(240, 100)[2]], [0, 255], 3);
    const green = before(10, 90)[1];
    assertNear([half(10, 90)[1], half(160, 90)[1]], [green / 3, green / 3 + (128 * 2) / 3], 3);
  });

  it('has no clicks at cuts, no dip at a split, and its fades and volumes', async () => {
    const cuts = [
      ['tone.mp4', 7, 37],
      ['tone.mp4', 101, 131],
      ['tone.mp4', 131, 161],
      ['tone.mp4', 13, 73],
    ];
    const items = backToBack(cuts);
    Object.assign(items[3], { volume: 0.5, audioFadeOut: 1 });
    const samples = await soundIn((await exported(items)).path);
    // A 440 Hz tone at half of full scale moves by at most 0.029 from one sample to the next.
    assert.ok(largestStep(samples) < 0.04, `${largestStep(samples)}`);
    assertNear(
      [0.5, 2, 3.5, 4.5].map((time) => peakAt(samples, time)),
      [0.5, 0.5, 0.25, 0.125],
      0.02,
    );
    assert.ok(Math.max(...samples.subarray(96_000 - 30, 96_000 + 30).map(Math.abs)) > 0.48);
  });

  for (const name of [
    'blips.wav',
    'blips.mp3',
    'blips.ogg',
    ...(SOAK ? ['blips.opus', 'blips.flac', 'blips.m4a', 'blips.mp4'] : []),
  ]) {
    it(`has an audio item of ${name} within a millisecond`, async () => {
      const { path } = await exported([
        { kind: 'audio', src: `/media/${name}`, at: 0.2, offset: 2.5, length: 3 },
      ]);
      assertNear(await clicksIn(path), [0.7, 1.7, 2.7], 0.001);
    });
  }

  it('is silent in slow motion, and follows a speed near 1x', async () => {
    const speeds = [
      { at: 0, speed: 1.05, ease: 'step' },
      { at: 2, speed: 0.5 },
    ];
    const { path } = await exported([{ asset: 'blips.mp4', offset: 0.5, speeds, length: 4 }]);
    assertNear(await clicksIn(path), [0.5 / 1.05, 1.5 / 1.05], 0.001);
  });

  it('looks and sounds like a movie of the same sequence, on either clock', async () => {
    const items = [
      { asset: 'blips.mp4', frames: [20, 50] },
      { asset: 'blips.mp4', frames: [90, 110], at: 1, speeds: [{ at: 0, speed: 1.05 }] },
      { kind: 'audio', src: '/media/blips.wav', at: 0.4, offset: 0.7, length: 0.4 },
    ];
    const { path } = await exported(items);
    assertNear(await clicksIn(path), [1 / 3, 0.7, 1], 0.001);
    for (const clock of ['driven', 'free']) {
      const { paths } = await inPage(
        async (items, clock) => {
          const canvas = new OffscreenCanvas(320, 180);
          const [renderer, playback] = [await kit.createRenderer(canvas), new kit.Playback()];
          const player = playback.sequence(await exporting.sequence(items), { clock });
          const update = ({ time }) => void (clock === 'driven' && (player.time = time));
          const scene = { canvas, playback, update, draw: () => renderer.draw(player.layers) };
          return stage.movie({ scene, fps: 30, duration: player.duration, samples: 1 });
        },
        items,
        clock,
      );
      assert.deepEqual(await numbersIn(paths[0]), await numbersIn(path));
      assertNear(await clicksIn(paths[0]), await clicksIn(path), 0.002, clock);
    }
  });

  it('names what it cannot export', async () => {
    const messages = await inPage(async () => {
      const failure = (...args) =>
        exporting.ofSequence(...args).catch(({ code, message }) => `${code}: ${message}`);
      return [
        await failure([]),
        await failure([{ kind: 'drawn', length: 1 }], {}, { draw: undefined }),
        await failure([{ kind: 'image', src: '/media/plain.mp4', length: 1 }]),
        await failure([{ kind: 'audio', src: '/media/orange.png', length: 1 }]),
        await failure([{ asset: 'zeroed-frame.mp4' }]),
        await failure([{ asset: 'plain.mp4', shader: { code: '', params: {} } }]),
        (await kit.listTakes({ expiring: true })).length,
      ];
    });
    const expected = [
      /no items/,
      /"item 0".*`draw`/,
      /"plain.mp4" is not an image/,
      /"orange.png" has no audio/,
      /^damaged.*"zeroed-frame" at 1.\d+ s/,
      /^no-shaders/,
      /^0$/,
    ];
    messages.forEach((message, i) => assert.match(String(message), expected[i]));
  });
});

if (SOAK)
  describe('exportSequence where there is a GPU', () => {
    const inPage = useStage(WEBGPU_FLAGS);

    it("draws with an item's shader, and refuses one that does not compile", async () => {
      const work = (code) =>
        exporting
          .ofSequence([{ asset: 'colours-709.mp4', shader: { code, params: {} } }])
          .catch((error) => error.code);
      const { path } = await inPage(
        work,
        'fn shade(uv: vec2f) -> vec4f { return vec4f(1 - source(uv).rgb, 1); }',
      );
      assertNear(
        await quadrantsIn(path),
        RGB_QUADRANTS.flat().map((value) => 255 - value),
        3,
      );
      assert.equal(await inPage(work, 'fn shade('), 'shader-failed');
    });
  });
