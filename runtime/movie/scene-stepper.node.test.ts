/* global kit, stage */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { WEBGPU_FLAGS } from '../../scripts/programs.mjs';
import { decodedFrames } from '../../test/support/ffmpeg.mjs';
import { assertNear, numbersIn } from '../../test/support/inspect.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';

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

describe('a movie of a scene', () => {
  const run = useStage();

  it('adds samples up in linear light', async () => assertAverages(await run(averages, 'cpu')));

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
