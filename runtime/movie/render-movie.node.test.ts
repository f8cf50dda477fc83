/* global kit, stage */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import {
  assertNear,
  numbersIn,
  pictureIn,
  QUADRANTS,
  quadrantsIn,
  soundIn,
  streamsIn,
  upTo,
} from '../../test/support/inspect.mjs';
import { useStage } from '../../test/support/site.mjs';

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
