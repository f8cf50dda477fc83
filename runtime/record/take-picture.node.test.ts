/* global kit, stage */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { WEBGPU_FLAGS } from '../../scripts/programs.mjs';
import { ffmpeg } from '../../test/support/ffmpeg.mjs';
import {
  assertNear,
  framesIn,
  numbersIn,
  pictureIn,
  QUADRANTS,
  quadrantsIn,
  streamsIn,
} from '../../test/support/inspect.mjs';
import { recordScene } from '../../test/support/record-scene.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';

/** With no GPU, Chrome reads the blue of all BT.709 video some levels out. */
async function assertColours({ path, inChrome }, channels = 2) {
  const some = (colours) => colours.map((colour) => colour.slice(0, channels));
  assertNear(await quadrantsIn(path), QUADRANTS, 3, 'in ffmpeg');
  assertNear(some(inChrome), some(QUADRANTS), 3, 'in Chrome');
}

const colourOf = ({ color_range, color_space, color_primaries, color_transfer }) =>
  [color_range, color_space, color_primaries, color_transfer].join();

async function assertTagged(path) {
  await ffmpeg`-i ${path} -c copy -bsf:v h264_mp4toannexb -f h264 ${`${path}.h264`}`;
  assert.equal(colourOf((await streamsIn(`${path}.h264`)).picture), 'tv,bt709,bt709,bt709');
  assert.ok(readFileSync(path).includes(Buffer.from('colrnclx\0\x01\0\x01\0\x01\0')));
}

const assertRising = (numbers) =>
  assert.deepEqual(
    numbers,
    numbers.toSorted((a, b) => a - b),
  );

describe('a take', () => {
  const run = useStage();

  it('is an H.264 MP4 of exact length, with its first frame, its colour and keyframes 2 s apart', async () => {
    const take = await run(recordScene, { seconds: 2.2 });
    const [{ picture, duration }, frames] = [await streamsIn(take.path), await framesIn(take.path)];
    assert.match(take.name, /^Recording \d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d\.mp4$/);
    assert.deepEqual(take.events[0], {
      width: 320,
      height: 180,
      fps: 60,
      codec: 'h264',
      hardware: false,
      sound: null,
    });
    assert.deepEqual(
      [picture.codec_name, picture.r_frame_rate, frames.length],
      ['h264', '60/1', take.frames],
    );
    assertNear(
      [duration, take.opened.duration, (take.frames + take.missed) / 60],
      Array(3).fill(take.duration),
      0.001,
    );
    assertNear(duration, 2.2, 0.05);
    assert.equal(frames[0].number, 1);
    assertRising(frames.map(({ number }) => number));
    assertNear(
      frames.filter(({ key }) => key).map(({ time }) => time),
      [0, 2],
      0.04,
    );
    await assertColours(take);
    await assertTagged(take.path);
  });

  for (const [kind, manual] of [
    ['webgl', true],
    ['offscreen', true],
    ['2d', false],
    ['webgl', false],
    ['offscreen', false],
  ]) {
    it(`shows a ${kind} canvas, captured ${manual ? 'by its host' : 'automatically'}`, async () => {
      const take = await run(recordScene, {
        kind,
        manual,
        seconds: 0.6,
        size: [322, 181],
        fps: 30,
      });
      const numbers = await numbersIn(take.path);
      assert.deepEqual([take.width, take.height], [322, 180]);
      assert.ok(new Set(numbers).size > 5 && numbers[1] > 0 && numbers[1] < 6, `${numbers}`);
      assertRising(numbers);
      await assertColours(take);
    });
  }

  it('is Matroska on request, and VP9 where there is no H.264', async () => {
    const take = await run.faulty('no=avc1', recordScene, {
      format: 'mkv',
      name: ' ../a:b?.mkv',
      fps: 30,
    });
    const { picture, container, duration } = await streamsIn(take.path);
    assert.deepEqual(
      [take.name, picture.codec_name, picture.r_frame_rate],
      ['-a-b-.mkv', 'vp9', '30/1'],
    );
    assert.match(container, /matroska/);
    assertNear(duration, take.duration, 0.001);
    assertNear(await quadrantsIn(take.path), QUADRANTS, 3);
    await assertColours(await run.faulty('no=avc1', recordScene));
  });

  it('prefers hardware that works, and corrects the colour that it states', async () => {
    const take = await run.faulty('hardware', recordScene);
    assert.equal(take.hardware, true);
    await assertTagged(take.path);
    assert.equal((await run.faulty('hardware=broken', recordScene)).hardware, false);
  });

  it('shows a canvas that is never drawn again, and a video track', async () => {
    const takes = await run(async () => {
      const [still, moving] = [await stage.scene(), await stage.scene('2d', 160, 120)];
      still.draw(5);
      void stage.loop(3, moving.draw);
      const [track] = moving.canvas.captureStream().getVideoTracks();
      const takes = await Promise.all([kit.record(still.canvas), kit.record(track)]);
      await stage.sleep(800);
      return Promise.all(takes.map(stage.finish));
    });
    assertNear(
      takes.map(({ duration }) => duration),
      [0.8, 0.8],
      0.1,
    );
    assertNear(takes[0].missed, 0, 2);
    assert.deepEqual([...new Set(await numbersIn(takes[0].path))], [5]);
    assert.ok(new Set(await numbersIn(takes[1].path)).size > 20);
    assertNear(await quadrantsIn(takes[1].path), QUADRANTS, 3);
  });

  it('asks its host for its size, and fits a resized source on black', async () => {
    const take = await run(async () => {
      const { canvas, draw } = await stage.scene();
      const asked = [];
      const drawAt = (size) => asked.push(size) && Object.assign(canvas, size);
      const take = await kit.record(canvas, { resolution: '720p', fps: 30, drawAt });
      await stage.loop(0.3, (count) => {
        if (count === 1) Object.assign(canvas, { width: 100, height: 100 });
        draw(count);
        take.capture();
      });
      return { asked, ...(await stage.finish(take)) };
    });
    assert.deepEqual(take.asked, [{ width: 1280, height: 720 }, null]);
    const at = await pictureIn(take.path, take.frames - 1);
    const seen = [270, 290, 990, 1010].map((x) => at(x, 200).slice(0, 3));
    assertNear(seen, [[0, 0, 0], QUADRANTS[0], QUADRANTS[1], [0, 0, 0]], 4);
  });

  it('draws the pointer in, in the shape that the page shows and at the size of the take', async () => {
    const page = await run.page();
    await page.evaluate(async () => {
      const { canvas, draw } = await stage.scene();
      canvas.style = `position: fixed; left: 0; top: 0; border: 10px solid; cursor: ${kit.cssCursor('crosshair')}`;
      window.take = await kit.record(canvas, { pointer: true, resolution: '720p', fps: 30 });
      draw(0);
      window.take.capture();
    });
    await page.mouse.move(110, 110);
    const take = await page.evaluate(() => stage.sleep(400).then(() => stage.finish(window.take)));
    await page.close();
    const at = await pictureIn(take.path, take.frames - 1);
    const seen = [
      [400, 400],
      [370, 400],
      [400, 430],
      [380, 420],
    ].map((place) => at(...place).slice(0, 3));
    assertNear(seen, [...Array(3).fill([255, 255, 255]), QUADRANTS[2]], 16);
  });
});

describe('a take where there is a GPU', () => {
  const run = useStage(WEBGPU_FLAGS);

  for (const [kind, processor] of [
    ['2d', 'cpu'],
    ['2d', 'gpu'],
    ['webgpu', 'gpu'],
  ]) {
    it(`has the colours of a ${kind} canvas, converted on the ${processor}`, async () => {
      await assertColours(await run(recordScene, { kind, size: [322, 182], processor }), 3);
    });
  }

  for (const [what, fault] of [
    ['is lost', 'loseDeviceAt=6'],
    ...(SOAK ? [['hangs', 'hangAt=6']] : []),
  ]) {
    it(`goes on when the device ${what}`, async () => {
      const take = await run.faulty(fault, recordScene, { processor: 'gpu', seconds: 1 });
      assert.deepEqual(
        [take.error, take.frames + take.missed],
        [undefined, Math.round(take.duration * 60)],
      );
      assertNear(await quadrantsIn(take.path, take.frames - 1), QUADRANTS, 3);
    });
  }
});
