/* global exporting, kit, stage */
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { describe, it } from 'node:test';
import * as fc from 'fast-check';
import { decodedFrames, ffprobe } from '../../test/support/ffmpeg.mjs';
import { assertNear, clicksIn, framesIn, numbersIn, psnrsOf } from '../../test/support/inspect.mjs';
import { quadrantsIn, streamsIn, upTo } from '../../test/support/inspect.mjs';
import { mediaPath, SHARED_MEDIA } from '../../test/support/media.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';

const RGB_QUADRANTS = [
  [200, 40, 40],
  [40, 200, 40],
  [40, 40, 200],
  [128, 128, 128],
];
const cuts = (frames) =>
  fc
    .tuple(fc.nat(frames - 1), fc.nat(frames - 1))
    .map((pair) => [Math.min(...pair), Math.max(...pair) + 1]);
const sumsIn = async (path) => (await decodedFrames(path)).map(({ sum }) => sum);

describe('exportClip', () => {
  const inPage = useStage();
  const clip = (...args) => inPage((...given) => exporting.ofClip(...given), ...args);

  it('copies whole GOPs bit for bit, encodes the rest, and hides no frame', async () => {
    const { path, name, frames, copied, encoded, duration, browser } = await clip(
      'plain.mp4',
      [8, 70],
      { inBrowser: true },
    );
    const expected = upTo(62, 8);
    assert.deepEqual(
      [await numbersIn(path), browser.kit, browser.element],
      [expected, expected, expected],
    );
    // The GOPs start at 15, 30, 45 and 60, and run I B B B P B B B P: frames 60 to 68 need nothing after them.
    assert.deepEqual([name, frames, copied, encoded], ['plain - cut.mp4', 62, 54, 8]);
    const source = await mediaPath('plain.mp4');
    assert.deepEqual((await sumsIn(path)).slice(7, 61), (await sumsIn(source)).slice(15, 69));
    assert.ok(Math.min(...(await psnrsOf(path, source, 'trim=start_frame=8'))) > 42);

    const { streams } = await ffprobe`-ignore_editlist 1 -count_frames -show_streams ${path}`;
    assert.deepEqual(
      streams.map((each) => [each.codec_tag_string, each.nb_read_frames]),
      [['avc1', '62']],
    );
    assertNear(
      [duration, browser.duration, (await streamsIn(path)).duration],
      Array(3).fill(62 / 30),
      0.001,
    );
  });

  for (const [name, count, fps] of [
    ['ntsc.mp4', 90, 30_000 / 1001],
    ['converted.mp4', 120, 30],
  ]) {
    it(`holds exactly the frames of any cut of ${name}`, async () => {
      const page = await inPage.page();
      const property = fc.property(cuts(count), async ([first, end]) => {
        const { path, copied, browser } = await page.evaluate(
          (...args) => exporting.ofClip(...args),
          name,
          [first, end],
          { inBrowser: true },
        );
        const [frames, expected] = [await framesIn(path), upTo(end - first, first)];
        assert.deepEqual(
          [frames.map(({ number }) => number), browser.kit, browser.element],
          [expected, expected, expected],
        );
        assertNear(
          frames.map(({ time }) => time),
          upTo(end - first).map((frame) => frame / fps),
          1e-5,
        );
        assertNear(Number((await streamsIn(path)).picture.duration), (end - first) / fps, 1e-5);
        assert.ok(copied >= 15 * (Math.floor(end / 15) - Math.ceil(first / 15)));
      });
      await fc.assert(property, {
        seed: 17,
        numRuns: SOAK ? 40 : 3,
        examples: [[[30, 31]], [[14, 16]]],
        endOnFailure: true,
      });
      await page.close();
    });
  }

  for (const [name, why] of [
    ['open-groups.mp4', 'open GOPs'],
    ['vp9.mp4', 'another codec'],
    ['interlaced.mp4', 'fields'],
  ]) {
    it(`encodes a video with ${why}`, async () => {
      const { path, copied, encoded } = await clip(name, [20, 80]);
      assert.deepEqual([await numbersIn(path), copied, encoded], [upTo(60, 20), 0, 60]);
    });
  }

  it('keeps the times of a video whose rate varies', async () => {
    const { path, copied } = await clip('variable-rate.mp4', [5, 80]);
    const source = (await framesIn(await mediaPath('variable-rate.mp4'))).slice(5, 81);
    const frames = await framesIn(path);
    assert.deepEqual([frames.map(({ number }) => number), copied > 50], [upTo(75, 5), true]);
    assertNear(
      [...frames.map(({ time }) => time), Number((await streamsIn(path)).picture.duration)],
      source.map(({ time }) => time - source[0].time),
      1e-4,
    );
  });

  for (const name of [
    'blips.mp4',
    'blips-44k.mov',
    ...(SOAK ? ['blips-opus.mp4', 'blips-mp3.mp4'] : []),
  ]) {
    it(`has the audio of ${name} within a millisecond`, async () => {
      const { path } = await clip(name, [23, 130]);
      assertNear(
        await clicksIn(path),
        [1, 2, 3, 4].map((time) => time - 23 / 30),
        0.001,
      );
      assertNear(Number((await streamsIn(path)).sound.duration), 107 / 30, 0.001);
    });
  }

  it('copies surround AAC, and mixes it down if its volume is changed', async () => {
    const [kept, mixed] = await inPage(async () => {
      const asset = await exporting.asset('blips-surround.mp4', { cut: [23, 50] });
      return Array.fromAsync([1, 0.9], async (volume) => {
        const { file, discard } = await kit.exportClip({ ...asset, volume }, { clip: 'cut' });
        return stage.save(file).finally(discard);
      });
    });
    assert.deepEqual(
      [(await streamsIn(kept)).sound.channels, (await streamsIn(mixed)).sound.channels],
      [6, 2],
    );
    assertNear(await clicksIn(mixed), [7 / 30], 0.001);
  });

  const looks = [
    'colours-709.mp4',
    'colours-full.mp4',
    'colours-untagged-sd.mp4',
    'colours-vp9.mp4',
  ];
  const more = [
    'colours-601-hd.mp4',
    'colours-full-untagged.mp4',
    'colours-untagged-hd.mp4',
    'colours-av1.mp4',
    'wide-pixels.mp4',
  ];
  for (const name of [...looks, ...(SOAK ? more : [])]) {
    it(`keeps the colours of ${name}, in copied and in encoded frames`, async () => {
      for (const frames of [
        [0, 5],
        [1, 5],
      ])
        assertNear(await quadrantsIn((await clip(name, frames)).path), RGB_QUADRANTS, 3);
    });
  }

  for (const name of [
    'turned-90.mp4',
    'transposed.mp4',
    ...(SOAK ? ['turned-180.mp4', 'turned-270.mp4', 'mirrored.mp4'] : []),
  ]) {
    it(`writes ${name} upright`, async () => {
      const { path } = await clip(name);
      assert.ok(Math.min(...(await psnrsOf(path, await mediaPath(name)))) > 50);
    });
  }

  it('reports progress, and leaves nothing stored after a cancel, a failure or a discard', async () => {
    const result = await inPage(async () => {
      const stored = async () =>
        Array.fromAsync(
          (
            await (await navigator.storage.getDirectory()).getDirectoryHandle('framewell-takes')
          ).keys(),
        );
      const asset = await exporting.asset('open-groups.mp4');
      const stop = new AbortController();
      const onProgress = ({ frame }) => frame > 20 && stop.abort();
      const cancelled = await kit
        .exportClip(asset, { signal: stop.signal, onProgress })
        .catch(({ name }) => name);
      const damaged = await exporting.ofClip('zeroed-frame.mp4').catch(({ code }) => code);
      const calls = [];
      const { discard } = await kit.exportClip(asset, {
        onProgress: ({ frame, total }) => calls.push(frame / total),
      });
      const [kept, offered] = [
        (await stored()).length,
        (await kit.listTakes({ expiring: true })).length,
      ];
      await discard();
      const rising = calls.every((part, i) => i === 0 || part > calls[i - 1]);
      return [
        cancelled,
        damaged,
        kept,
        offered,
        await stored(),
        rising,
        calls.at(-1),
        (await kit.usage()).decoders,
      ];
    });
    assert.deepEqual(result, ['AbortError', 'damaged', 1, 0, [], true, 1, 0]);
  });

  it('copies beside a hardware encoder, and fails when the encoder does', async () => {
    const work = () => exporting.ofClip('plain.mp4', [3, 50]).catch(({ code }) => code);
    // The stand-in for hardware encodes blank frames, and states another colour space.
    const { path } = await inPage.faulty('hardware', work);
    assert.deepEqual(
      [await numbersIn(path), (await streamsIn(path)).picture.color_range],
      [[...Array(12).fill(0), ...upTo(35, 15)], 'tv'],
    );

    assert.equal(await inPage.faulty('failAt=5', work), 'encoder-failed');
  });

  it('writes VP9 where there is no H.264 encoder', async () => {
    const work = () => exporting.ofClip('plain.mp4', [8, 50]).catch(({ code }) => code);
    const { path, copied } = await inPage.faulty('no=avc1', work);
    assert.deepEqual(
      [(await streamsIn(path)).picture.codec_name, await numbersIn(path), copied],
      ['vp9', upTo(42, 8), 0],
    );
  });

  const skip = !existsSync(SHARED_MEDIA) && '../shared/media is absent';
  if (SOAK) {
    it(
      'holds exactly the frames of a cut of each real file that it can open',
      { skip },
      async (t) => {
        const names = ['', 'reported/'].flatMap((folder) =>
          readdirSync(`${SHARED_MEDIA}/${folder}`)
            .filter((name) => /\.(mp4|mov|webm|mkv)$/.test(name))
            .map((name) => (folder || 'shared/') + name),
        );
        for (const name of names) await t.test(name, (each) => checkRealFile(each, name));
      },
    );
  }

  async function checkRealFile(t, name) {
    const count = await inPage(
      (url) =>
        kit.openVideo(url).then(
          ({ frameCount }) => frameCount,
          () => 0,
        ),
      `/media/${name}`,
    );
    if (count < 3) return t.skip('This browser cannot open it, or it is a still.');
    const [first, end] = [Math.ceil(count / 5), Math.min(count - 1, Math.ceil(count / 5) + 90)];
    const { path, width, height, unlike } = await clip(name, [first, end], { againstSource: true });
    const { picture } = await streamsIn(path);
    assert.deepEqual(
      [(await decodedFrames(path)).length, picture.width, picture.height],
      [end - first, width, height],
    );
    assert.deepEqual(unlike, []);

    // ffmpeg maps no HDR tones, and shows other frames than Chrome of the files that break the rules.
    const source = await mediaPath(name);
    if (/hdr|reported/.test(name) || (await decodedFrames(source)).length !== count) return;
    const same = `trim=start_frame=${first},scale=round(iw*sar):ih,crop=${width}:${height}:0:0,setsar=1`;
    assert.ok(Math.min(...(await psnrsOf(path, source, same))) > 35);
  }
});
