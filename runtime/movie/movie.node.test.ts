/* global kit, stage */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { WEBGPU_FLAGS } from '../../scripts/programs.mjs';
import { decodedFrames } from '../../test/support/ffmpeg.mjs';
import {
  assertNear,
  clicksIn,
  numbersIn,
  pictureIn,
  QUADRANTS,
  quadrantsIn,
  soundIn,
  streamsIn,
} from '../../test/support/inspect.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';

const upTo = (count, from = 0) => Array.from({ length: count }, (_, i) => from + i);

/** The first pixel of frames that `stage.pixels` renders: canvases, floats and data, with and without alpha. */
async function averages(processor) {
  const canvas = new OffscreenCanvas(4, 4);
  const context = canvas.getContext('2d');
  const fill =
    (...colours) =>
    ({ sample }) => {
      context.reset();
      context.fillStyle = colours[sample % colours.length];
      context.fillRect(0, 0, 4, 4);
    };
  const floats =
    (channels) =>
    ({ sample }) =>
      new Float32Array(16 * channels).fill(sample % 2 ? 0.25 : 0);
  const of = async (scene, output) =>
    (
      await stage.pixels({ scene: { canvas, ...scene }, processor, fps: 1, duration: 1 }, output)
    )[0];
  return [
    await of({ draw: fill('#000', '#fff') }),
    await of({ draw: fill('rgb(1 100 254)') }, { depth: 16 }),
    await of({ draw: fill('rgb(200 40 0)', 'transparent') }, { alpha: true }),
    await of({ draw: fill('#000', '#fff'), data: true }),
    await of({ draw: floats(1) }, { depth: 16 }),
    await of({ draw: floats(3), data: true }, { depth: 16 }),
  ];
}

function assertAverages([half, exact, translucent, data, light, floatData]) {
  assert.deepEqual(half, [188, 188, 188, 255]);
  assertNear(
    exact,
    [1, 100, 254, 255].map((level) => level * 257),
    2,
  );
  assertNear(
    [translucent, data],
    [
      [200, 40, 0, 128],
      [128, 128, 128, 255],
    ],
    1,
  );
  assertNear([light[1], floatData[2]], [(1.055 * 0.125 ** (1 / 2.4) - 0.055) * 65535, 8192], 2);
}

describe('a movie', () => {
  const run = useStage();

  it('has every frame in each of its outputs, at an exact rate', async () => {
    const { paths, names, progress, ...movie } = await run(async () => {
      const { canvas, draw } = await stage.scene();
      const progress = [];
      const scene = { canvas, draw: async ({ frame }) => draw(await frame) };
      const options = {
        fps: 29.97,
        start: 1,
        duration: 0.5,
        name: 'Trailer',
        outputs: ['mp4', 'mkv', 'png'],
      };
      return {
        progress,
        ...(await stage.movie({ scene, ...options, onProgress: (each) => progress.push(each) })),
      };
    });
    assert.deepEqual(
      [names.slice(0, 3), names.length],
      [['Trailer.mp4', 'Trailer.mkv', 'Trailer_0030.png'], 17],
    );
    for (const path of paths.slice(0, 2)) {
      const { picture, duration, sound } = await streamsIn(path);
      assert.deepEqual(
        [await numbersIn(path), picture.r_frame_rate, sound],
        [upTo(15, 30), '30000/1001', undefined],
      );
      assertNear(duration, 0.5005, 0.001);
      assertNear(await quadrantsIn(path), QUADRANTS, 3);
    }
    assert.deepEqual(
      [await quadrantsIn(paths.at(-1)), await numbersIn(paths.at(-1))],
      [QUADRANTS, [44]],
    );
    assert.deepEqual(
      [movie.frames, movie.cancelled, movie.retries, progress.map(({ frame }) => frame)],
      [15, false, 0, upTo(15, 1)],
    );
    assertNear(
      [progress[4].timeLeft, progress[4].speed],
      [progress[4].msPerFrame / 100, 33.367 / progress[4].msPerFrame],
      0.001,
    );
  });

  it('adds samples up in linear light', async () => assertAverages(await run(averages, 'cpu')));

  it('keeps alpha in a PNG that asks for it, and puts the others on black', async () => {
    const { paths } = await run(async () => {
      const { canvas } = await stage.scene();
      Object.assign(canvas.getContext('2d'), { fillStyle: 'rgb(200 100 0 / 50%)' }).fillRect(
        0,
        0,
        320,
        180,
      );
      return stage.movie({
        scene: { canvas, draw() {} },
        fps: 1,
        duration: 1,
        outputs: [{ format: 'png', alpha: true }, 'png', 'mp4'],
      });
    });
    const pixels = await Promise.all(paths.map(async (path) => (await pictureIn(path))(9, 9)));
    assertNear(
      pixels,
      [
        [200, 100, 0, 128],
        [100, 50, 0, 255],
        [100, 50, 0, 255],
      ],
      3,
    );
  });

  it('steps the simulation at its own tick, keeps shutters inside shots, and puts the scene back', async () => {
    const { drawn, after, sizes } = await run(async () => {
      const { canvas, draw } = await stage.scene();
      const [drawn, sizes] = [[], []];
      let state = { ticks: 0, mark: 'before' };
      const scene = {
        canvas,
        cuts: [0.21],
        step: ({ dt }) => void (state = { ticks: state.ticks + dt * 60 }),
        update: ({ time }) => ({
          cut:
            time > 0.39 &&
            !state.cutSeen &&
            (state.cutSeen = !drawn.some((each) => each.time > 0.39)),
        }),
        snapshot: () => state,
        restore: (saved) => void (state = saved),
        drawAt: (size) => sizes.push(size?.width),
        draw: ({ time, frame, between, first, cut, settings }) =>
          void (
            draw(0),
            drawn.push({ time, frame, between, first, cut, ...settings, ticks: state.ticks })
          ),
      };
      await stage.pixels({
        scene,
        fps: 10,
        start: 0.2,
        end: 0.5,
        warmUp: 1,
        samples: 2,
        shutter: 0.8,
        settings: { look: 'clay' },
      });
      return { drawn, after: state, sizes };
    });
    assertNear(
      drawn.map(({ time }) => time),
      [0.08, 0.12, 0.1725, 0.1975, 0.28, 0.32, 0.38, 0.42],
      1e-9,
    );
    for (const { time, ticks, between } of drawn)
      assertNear([ticks, (ticks - 1 + between) / 60], [Math.ceil(time * 60), time], 1e-9);
    assert.deepEqual(
      drawn.map(({ first, cut }) => Number(first) + Number(cut)),
      [2, 0, 0, 0, 1, 0, 0, 1],
    );
    assert.deepEqual(
      [drawn[0].look, after, sizes],
      ['clay', { ticks: 0, mark: 'before' }, [320, null]],
    );
  });

  it('keeps a cut that the simulation makes out of the shutter before it', async () => {
    const pixels = await run(() => {
      let level = 0;
      const step = ({ tick }) => void (level = Number(tick >= 60));
      const scene = {
        canvas: new OffscreenCanvas(1, 1),
        cuts: [1],
        step,
        draw: () => Float32Array.of(level),
      };
      return stage.pixels({ scene, fps: 60, start: 58 / 60, duration: 3 / 60, shutter: 1 });
    });
    assert.deepEqual(
      pixels.map(([red]) => red),
      [0, 0, 255],
    );
  });

  if (SOAK)
    it('is the same every time, and from a late start', async () => {
      const [whole, again, late] = await run(async () => {
        const { canvas } = await stage.scene();
        const context = canvas.getContext('2d');
        let x = 0.3;
        const scene = {
          canvas,
          step: () => void (x = 3.9 * x * (1 - x)),
          snapshot: () => x,
          restore: (saved) => void (x = saved),
          draw({ jitter, time }) {
            context.reset();
            context.fillStyle = '#fa0';
            context.fillRect(x * 300 + jitter.x, time * 100 + jitter[1], 20, 20);
          },
        };
        const render = (start) =>
          stage.movie({
            scene,
            start,
            end: 0.5,
            shutter: 0.5,
            samples: 3,
            outputs: ['mp4', 'png'],
          });
        return [await render(0), await render(0), await render(11 / 24)];
      });
      const sums = async (path) => (await decodedFrames(path)).map(({ sum }) => sum);
      assert.equal(new Set(await sums(whole.paths[0])).size, 12);
      assert.deepEqual(await sums(again.paths[0]), await sums(whole.paths[0]));
      assert.deepEqual(await sums(late.paths[1]), await sums(whole.paths[12]));
    });

  for (const clock of ['free', 'driven']) {
    it(`shows a ${clock} player's exact picture for the whole shutter, with its sound`, async () => {
      const { paths, shown, after } = await run(async (clock) => {
        const canvas = new OffscreenCanvas(320, 180);
        const playback = new kit.Playback({ mode: 'paused' });
        const player = playback.player(await kit.createAsset('/media/blips.mp4'), { clock });
        player.time = 5;
        const shown = [];
        const scene = {
          canvas,
          update: ({ time }) => void (clock === 'driven' && (player.time = time)),
          draw({ frame }) {
            canvas.getContext('2d').drawImage(player.frame, 0, 0, 320, 180);
            (shown[frame - 12] ??= []).push(player.frameIndex);
          },
        };
        const movie = await stage.movie({
          scene,
          playback,
          start: 0.5,
          end: 2.5,
          samples: 3,
          shutter: 1,
        });
        return { shown, after: [player.time, playback.mode], ...movie };
      }, clock);
      const expected = upTo(48, 12).map((frame) => Math.floor((frame * 30) / 24));
      assert.deepEqual(
        [shown, await numbersIn(paths[0]), after],
        [expected.map((n) => [n, n, n]), expected, [5, 'paused']],
      );
      assertNear(await clicksIn(paths[0]), [0.5, 1.5], 0.001);
      assertNear((await streamsIn(paths[0])).duration, 2, 0.001);
    });
  }

  if (SOAK)
    it("keeps a transparent video's alpha, whether its frame is drawn or returned", async () => {
      for (const isReturned of [false, true]) {
        const { paths } = await run(async (isReturned) => {
          const context = new OffscreenCanvas(320, 180).getContext('2d');
          const playback = new kit.Playback();
          const player = playback.player(await kit.createAsset('/media/alpha-vp9.webm'));
          player.time = 1;
          function draw() {
            context.clearRect(0, 0, 320, 180);
            return isReturned ? player.frame : context.drawImage(player.frame, 0, 0);
          }
          const outputs = [{ format: 'png', alpha: true }, 'png', 'mp4'];
          const scene = { canvas: context.canvas, draw };
          return stage.movie({ scene, playback, fps: 1, duration: 1, outputs });
        }, isReturned);
        const pixels = await Promise.all(
          paths.map(async (path) => (await pictureIn(path))(120, 60)),
        );
        const onBlack = [30, 85, 60, 255];
        assertNear(pixels, [[60, 170, 120, 128], onBlack, onBlack], 3, `${isReturned}`);
      }
    });

  it('waits for a picture wherever a player jumps to', async () => {
    const { paths } = await run(async () => {
      const context = new OffscreenCanvas(320, 180).getContext('2d');
      const playback = new kit.Playback();
      const player = playback.player(await kit.createAsset('/media/long-groups.mp4'));
      const update = ({ frame }) => void (player.time = [9, 2, 7][frame]);
      const draw = () => context.drawImage(player.frame, 0, 0, 320, 180);
      return stage.movie({
        scene: { canvas: context.canvas, update, draw },
        playback,
        fps: 3,
        duration: 1,
        timeout: 5,
      });
    });
    assert.deepEqual(await numbersIn(paths[0]), [270, 60, 210]);
  });

  it("puts sounds on their samples, and players' through the scene's mixer", async () => {
    const { onsets, length, peak } = await run(async () => {
      const { canvas, draw } = await stage.scene();
      const playback = new kit.Playback();
      playback.player(await kit.createAsset('/media/blips.mp4'), { clock: 'free' });
      let context;
      const scene = {
        canvas,
        draw: () => draw(0),
        sound(given) {
          void (context = given).resume();
          const quiet = new GainNode(context, { gain: 0.01 });
          quiet.connect(context.destination);
          return quiet;
        },
        step({ tick }) {
          if (![7, 31, 50, 71].includes(tick)) return;
          const click =
            tick === 31 ? new ConstantSourceNode(context) : context.createConstantSource();
          click.connect(context.destination);
          click.start(...(tick === 31 ? [context.currentTime] : []));
          click.stop(context.currentTime + 0.001);
        },
      };
      const left = [];
      await stage.pixels(
        { scene, playback, duration: 1.2, fps: 25, samples: 2, shutter: 0.5 },
        { onSound: ([samples]) => left.push(...samples) },
      );
      const onsets = left.flatMap((value, i) => (value > 0.5 && left[i - 1] < 0.5 ? i : []));
      return { onsets, length: left.length, peak: Math.max(...left.slice(48_000, 56_000)) };
    });
    assert.deepEqual([onsets, length], [[5600, 24_800, 40_000, 56_800], 57_600]);
    assert.ok(peak > 0.001 && peak <= 0.01, `${peak}`);
  });

  it('says what is wrong, and then has put the scene back', async () => {
    const { errors, restored, fitted, used } = await run(async () => {
      const { canvas, draw } = await stage.scene();
      let restored = 0;
      const scene = { canvas, draw: () => draw(0), restore: () => void restored++ };
      const asset = await kit.createAsset('/media/plain.mp4');
      const withPlayer = (src, library) => {
        const playback = new kit.Playback({ library });
        playback.player({ ...asset, name: 'Intro', src });
        return playback;
      };
      const errors = [];
      for (const options of [
        { resolution: '720p' },
        { scene: { ...scene, draw: ({ frame }) => (frame < 2 ? draw(0) : undefined.x) } },
        { playback: withPlayer('/media/sound-only.mp4') },
        {
          playback: withPlayer('library:slow', { locate: () => new Promise(() => {}) }),
          timeout: 0.1,
        },
        { playback: new kit.Playback(), duration: 3601 },
        { outputs: ['gif'] },
      ]) {
        errors.push(
          await kit
            .renderMovie({ scene, duration: 0.2, ...options })
            .catch(({ code, message }) => `${code}: ${message}`),
        );
      }
      const sized = (wrongSize) =>
        stage.movie({ scene, fps: 1, duration: 1, width: 200, height: 200, wrongSize });
      return { errors, restored, fitted: await sized('fit'), used: await sized('use') };
    });
    const expected = [
      /^wrong-size.*320×180.*1280×720/,
      /^scene-failed.*frame 2.*'x'/,
      /^no-picture.*"Intro"/,
      /^picture-late.*"Intro"/,
      /^too-large.*60 minutes/,
      /^bad-argument.*gif/,
    ];
    expected.forEach((pattern, i) => assert.match(errors[i], pattern));
    const at = await pictureIn(fitted.paths[0]);
    assertNear(
      [at(50, 20), at(50, 80)],
      [
        [0, 0, 0, 255],
        [...QUADRANTS[0], 255],
      ],
      3,
    );
    assert.deepEqual([restored, used.width, used.height], [4, 320, 180]);
  });

  it('stops after the current sub-frame when it is cancelled, with a valid file', async () => {
    const { paths, cancelled, draws } = await run(async () => {
      const [{ canvas, draw }, stop] = [await stage.scene(), new AbortController()];
      let draws = 0;
      const scene = {
        canvas,
        sound() {},
        draw: ({ frame }) => (draw(frame), ++draws === 50 && stop.abort(), undefined),
      };
      return { ...(await stage.movie({ scene, duration: 60, signal: stop.signal })), draws };
    });
    assert.deepEqual([cancelled, draws, await numbersIn(paths[0])], [true, 50, upTo(6)]);
    assertNear(
      [(await streamsIn(paths[0])).duration, (await soundIn(paths[0])).length / 48_000],
      [0.25, 0.25],
      0.021,
    );
  });

  it('draws a frame again after a lost context, once', async () => {
    const { paths, retries, steps, second } = await run(async () => {
      const { canvas, draw } = await stage.scene();
      let ticks = 0;
      const steps = [];
      const sceneLostAt = (...losses) => {
        let draws = 0;
        return {
          canvas,
          step: () => void ticks++,
          snapshot: () => ticks,
          restore: (saved) => void (ticks = saved),
          draw({ frame }) {
            const lost = losses.includes(++draws);
            if (frame === 1 && losses.length === 1) steps.push(ticks);
            draw(lost ? 999 : frame);
            return !lost;
          },
        };
      };
      const options = { fps: 10, duration: 0.3, samples: 2, shutter: 1 };
      const second = await kit
        .renderMovie({ scene: sceneLostAt(4, 5), ...options })
        .catch(({ code }) => code);
      return { second, steps, ...(await stage.movie({ scene: sceneLostAt(4), ...options })) };
    });
    assert.deepEqual(
      [await numbersIn(paths[0]), retries, steps, second],
      [[0, 1, 2], 1, [5, 8, 5, 8], 'renderer-failed'],
    );
  });

  it('goes on in a hidden tab, and takes turns with another', async () => {
    const pages = [await run.page(), await run.page()];
    const render = async () => {
      const { canvas, draw } = await stage.scene();
      const spans = [];
      async function slowly() {
        const start = Date.now();
        for (draw(0); Date.now() < start + 8;) await scheduler.yield();
        spans.push([start, Date.now()]);
      }
      await stage.pixels({ scene: { canvas, draw: slowly }, duration: 0.5, samples: 4 });
      return { spans, state: document.visibilityState };
    };
    const [hidden, shown] = await Promise.all(pages.map((page) => page.evaluate(render)));
    await Promise.all(pages.map((page) => page.close()));
    const all = [...hidden.spans, ...shown.spans].sort((a, b) => a[0] - b[0]);
    assert.deepEqual([hidden.state, all.length], ['hidden', 96]);
    assert.ok(all.every(([start], i) => i === 0 || start >= all[i - 1][1]));
    assert.ok(
      hidden.spans[0][0] < shown.spans.at(-1)[0] && shown.spans[0][0] < hidden.spans.at(-1)[0],
    );
  });

  it('is also a take that is not in real time, paced by its host or by the kit', async () => {
    const [paced, stepped] = await run(async () => {
      const { canvas, draw } = await stage.scene();
      const take = await kit.record(canvas, { realTime: false });
      for (let frame = 0; frame < 120; frame++) {
        draw(frame);
        await (frame === 5 ? stage.sleep(300).then(() => take.capture()) : take.capture());
      }
      const paced = await stage.finish(take);
      const endless = await kit.record(
        { canvas, draw: ({ frame }) => draw(frame), sound() {} },
        { realTime: false, fps: 30, maxDuration: 0.5 },
      );
      await endless.result;
      return [paced, await stage.finish(endless)];
    });
    assert.deepEqual(
      [await numbersIn(paced.path), (await streamsIn(paced.path)).duration, paced.missed],
      [upTo(120), 2, 0],
    );
    assert.deepEqual([await numbersIn(stepped.path), stepped.sound], [upTo(15), 'opus']);
  });
});

describe('a movie where there is a GPU', () => {
  const run = useStage(WEBGPU_FLAGS);

  it('adds samples up in linear light', async () => assertAverages(await run(averages, 'gpu')));

  it("takes float textures, and outlives the loss of the scene's device", async () => {
    const { pixels, lostAt } = await run(async () => {
      const newDevice = async () => (await navigator.gpu.requestAdapter()).requestDevice();
      const lostAt = [];
      const scene = {
        canvas: new OffscreenCanvas(4, 4),
        device: await newDevice(),
        data: true,
        draw({ frame, sample }) {
          const { device } = scene;
          const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
          const texture = device.createTexture({ size: [4, 4], format: 'rgba32float', usage });
          device.queue.writeTexture(
            { texture },
            new Float32Array(64).fill((frame * 100 + sample * 2) / 65535),
            { bytesPerRow: 64 },
            [4, 4],
          );
          if (frame === 1 && lostAt.push(sample) === 1) {
            device.destroy();
            setTimeout(async () => (scene.device = await newDevice()), 100);
          }
          return texture;
        },
      };
      return {
        lostAt,
        pixels: await stage.pixels({ scene, fps: 3, duration: 1, samples: 2 }, { depth: 16 }),
      };
    });
    assert.deepEqual(
      [pixels.map(([red]) => red), lostAt],
      [
        [1, 101, 201],
        [0, 1, 0, 1],
      ],
    );
  });

  it("outlives the loss of the kit's own device", async () => {
    const { paths, retries } = await run.faulty('loseDeviceAt=8', async () => {
      const { canvas, draw } = await stage.scene();
      return stage.movie({
        scene: { canvas, draw: ({ frame }) => draw(frame + 1) },
        fps: 3,
        duration: 1,
        samples: 2,
        processor: 'gpu',
        outputs: ['png'],
      });
    });
    assert.deepEqual([retries, (await Promise.all(paths.map(numbersIn))).flat()], [1, [1, 2, 3]]);
  });
});
