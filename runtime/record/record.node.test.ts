/* global kit, stage */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { WEBGPU_FLAGS } from '../../scripts/programs.mjs';
import { ffmpeg } from '../../test/support/ffmpeg.mjs';
import {
  assertNear,
  clickDelaysIn,
  framesIn,
  numbersIn,
  pictureIn,
} from '../../test/support/inspect.mjs';
import { QUADRANTS, quadrantsIn, streamsIn } from '../../test/support/inspect.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';

/** Records a scene that counts its frames from 1. */
async function recordScene({ kind, size = [], seconds = 0.3, manual = true, ...options } = {}) {
  const { canvas, draw } = await stage.scene(kind, ...size);
  const take = await kit.record(canvas, options);
  const events = [];
  for (const type of ['start', 'warning'])
    take.addEventListener(type, ({ detail }) => events.push(detail));
  await stage.loop(seconds, (count) => {
    draw(count + 1);
    if (manual) take.capture();
  });
  const { file } = await take.stop();
  const video = await kit.openVideo(file);
  const context = new OffscreenCanvas(16, 16).getContext('2d');
  if (video) context.drawImage(await video.frameAt(0), 0, 0, 16, 16);
  const inChrome = [
    [4, 5],
    [12, 5],
    [4, 12],
    [12, 12],
  ].map((at) => [...context.getImageData(...at, 1, 1).data.slice(0, 3)]);
  const opened = video && { duration: video.duration, frameRate: video.frameRate };
  return { events: [...events], inChrome, opened, ...(await stage.finish(take)) };
}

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

  async function flashAndClick(options) {
    const [{ canvas, draw }, { node, click }] = [
      await stage.scene(),
      await stage.mixer(options.context),
    ];
    const take = await kit.record(canvas, { audio: node, ...options });
    const flashes = [];
    let clickedAt = -Infinity;
    await stage.loop(2.4, (count, time) => {
      take[time > 0.9 && time < 1.4 ? 'pause' : 'resume']();
      draw(count);
      take.capture();
      // Clicks that a held-up page made in a row would be heard as one.
      const isDue = [0.2, 1.5].some((from) => time >= from && time < from + 0.6);
      if (!isDue || performance.now() < clickedAt + 240) return;
      clickedAt = performance.now();
      flashes.push(count);
      click();
    });
    return { flashes, ...(await stage.finish(take)) };
  }
  const middle = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

  for (const format of SOAK ? ['mp4', 'mkv'] : ['mp4']) {
    it(`keeps a click with its flash before and after a pause, in ${format}`, async () => {
      const take = await run(flashAndClick, { format });
      const { sound, duration } = await streamsIn(take.path);
      assert.deepEqual([take.sound, sound.codec_name, sound.channels], ['opus', 'opus', 2]);
      assertNear(take.duration, 1.9, 0.07);
      assertNear(duration, take.duration, 0.002);
      const delays = await clickDelaysIn(take.path, take.flashes);
      assertNear([middle(delays.slice(0, 3)), middle(delays.slice(-3))], [0, 0], 1 / 60);
    });
  }

  it("writes AAC where the browser can, less the encoder's delay", async () => {
    const take = await run.faulty('aac', flashAndClick, { context: { sampleRate: 48_000 } });
    assert.deepEqual([take.sound, (await streamsIn(take.path)).sound.codec_name], ['aac', 'aac']);
    // The stand-in is exact to a packet, and three packets late.
    assertNear(middle(await clickDelaysIn(take.path, take.flashes)), 0, 0.04);
  });

  it('repeats the last picture while nothing is drawn, and is silent while the mixer is suspended', async () => {
    const take = await run(async () => {
      const [{ canvas, draw }, { node }] = [await stage.scene(), await stage.mixer()];
      await node.context.suspend();
      const take = await kit.record(canvas, { audio: node, fps: 30 });
      for (const number of [7, 8, 9]) {
        draw(number);
        take.capture();
      }
      await stage.sleep(600);
      return stage.finish(take);
    });
    const numbers = await numbersIn(take.path);
    assert.deepEqual([...new Set(numbers)], [7, 9]);
    assert.ok(numbers.length >= 15);
    assertNear(Number((await streamsIn(take.path)).sound.duration), take.duration, 0.01);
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

  if (SOAK)
    it("leaves out the wait for a player's picture, up to 3 s", async () => {
      const { duration } = await run(async () => {
        const { canvas, draw } = await stage.scene();
        const asset = await kit.createAsset('/media/plain.mp4');
        const playback = new kit.Playback({
          hold: 10,
          library: { locate: () => new Promise(() => {}) },
        });
        const take = await kit.record(canvas, { playback });
        await stage.loop(3.6, (count) => {
          if (count === 10) playback.player({ ...asset, src: 'library:never' });
          draw(count);
          take.capture();
        });
        return stage.finish(take);
      });
      assertNear(duration, 0.6, 0.1);
    });

  if (SOAK)
    it('keeps time and warns when the encoder is too slow', async () => {
      const take = await run.faulty('slow=40', recordScene, { seconds: 3.2 });
      const [, slow, missed, ...more] = take.events;
      assert.deepEqual(
        [slow.code, missed.code, missed.missed, more],
        ['slow', 'missed', take.missed, []],
      );
      assertNear(slow.fps, 22, 6);
      assertNear((await streamsIn(take.path)).duration, 3.2, 0.1);
      assert.equal(take.frames + take.missed, Math.round(take.duration * 60));
      const last = (await framesIn(take.path)).at(-1);
      assertNear(last.time, last.number / 60, 0.2);
    });

  if (SOAK)
    it('goes on in a hidden page, and stops ticking when the page is back', async () => {
      const page = await run.page();
      await page.evaluate(async () => {
        const { canvas, draw } = await stage.scene();
        const ticks = (window.ticks = { hidden: 0, visible: 0 });
        let count = 0;
        const step = () => (draw(++count), window.take.capture());
        const tick = () => (ticks[document.visibilityState]++, step());
        window.take = await kit.record(canvas, { fps: 30, tick });
        void stage.loop(60, step);
      });
      const other = await run.page();
      await new Promise((resolve) => setTimeout(resolve, 1500));
      await page.bringToFront();
      const take = await page.evaluate(() =>
        stage.sleep(300).then(() => stage.finish(window.take)),
      );
      const ticks = await page.evaluate('ticks');
      await Promise.all([page.close(), other.close()]);
      assert.ok(ticks.hidden >= 42 && ticks.visible === 0, JSON.stringify(ticks));
      assert.ok(new Set(await numbersIn(take.path)).size > take.duration * 30 * 0.85);
    });

  it('outlives an encoder that is reclaimed in a pause', async () => {
    const take = await run.faulty('reclaimAt=2', async () => {
      const { canvas, draw } = await stage.scene();
      const take = await kit.record(canvas);
      draw(1);
      take.capture();
      take.pause();
      await stage.sleep(400);
      take.resume();
      await stage.loop(0.2, () => (draw(2), take.capture()));
      return stage.finish(take);
    });
    assert.deepEqual([take.error, [...new Set(await numbersIn(take.path))]], [undefined, [1, 2]]);
  });

  it('reports a second start, a second stop and bad options, and is not harmed', async () => {
    const seen = await run(async () => {
      const { canvas, draw } = await stage.scene();
      const codeOf = (...args) => kit.record(...args).catch(({ code }) => code);
      const audio = new AudioContext().destination;
      const bad = [
        { fps: 25 },
        { resolution: '8k' },
        { format: 'avi' },
        { audio },
        { maxBytes: NaN },
      ];
      const seen = [await codeOf(document.body), await codeOf(null)];
      for (const options of bad) seen.push(await codeOf(canvas, options));
      const [take, second] = await Promise.all([kit.record(canvas), codeOf(canvas)]);
      take.addEventListener('warning', ({ detail }) => seen.push(detail.code));
      draw(1);
      take.capture();
      const [result, again] = await Promise.all([take.stop(), take.stop()]);
      take.capture();
      return [...seen, second, result === again, result.frames];
    });
    assert.deepEqual(seen, [
      ...Array(7).fill('bad-argument'),
      'not-recording',
      'already-recording',
      true,
      1,
    ]);
  });

  it("has state that is not its host's to set", async () => {
    const seen = await run(async () => {
      const { canvas, draw } = await stage.scene();
      const take = await kit.record(canvas);
      const accepted = [
        ...['ended', 'paused', 'format', 'time', 'result'].map((key) => Reflect.set(take, key, 1)),
        Reflect.set(take.format, 'fps', 1),
      ];
      draw(1);
      take.capture();
      return [accepted.includes(true), (await stage.finish(take)).frames];
    });
    assert.deepEqual(seen, [false, 1]);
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
