/* global kit, stage */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import {
  assertNear,
  clicksIn,
  numbersIn,
  pictureIn,
  streamsIn,
  upTo,
} from '../../test/support/inspect.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';

describe('a movie with players and audio', () => {
  const run = useStage();

  it('needs none of the frames before its start, which may be damaged', async () => {
    const shown = await run(async () => {
      const playback = new kit.Playback();
      const player = playback.player(await kit.createAsset('/media/zeroed-keyframe.mp4'));
      const shown = [];
      const scene = {
        canvas: new OffscreenCanvas(320, 180),
        update: ({ time }) => void (player.time = 1 + time),
        draw: () => (shown.push(stage.numberDrawnIn(player.frame)), player.frame),
      };
      await stage.pixels({ scene, playback, fps: 30, samples: 1, start: 1, duration: 0.1 });
      return shown;
    });
    assert.deepEqual(shown, [60, 61, 62]);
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

  it('gives the same frames each time from a late start, with free players that are sought or created on the way', async () => {
    const renders = await run(async () => {
      const playback = new kit.Playback();
      const free = (asset) => playback.player(asset, { clock: 'free' });
      const [long, early, late] = await Promise.all(
        ['long-groups', 'plain', 'all-keyframes'].map((name) =>
          kit.createAsset(`/media/${name}.mp4`),
        ),
      );
      const players = [free(long)];
      // The movie starts at frame 6. These times are far from a keyframe, so their frames are slow to come.
      const events = {
        2: () => players[0].seek(9),
        4: () => players.push(free(early)),
        8: () => players[0].seek(19),
        9: () => players.push(free(late)),
      };
      async function render() {
        const shown = [];
        const scene = {
          canvas: new OffscreenCanvas(1, 1),
          update: ({ frame }) => void events[frame]?.(),
          draw() {
            shown.push(players.map(({ frame }) => stage.numberDrawnIn(frame)));
            return Float32Array.of(0);
          },
        };
        await stage.pixels({
          scene,
          playback,
          fps: 10,
          start: 0.6,
          end: 1.1,
          samples: 1,
          warmUp: 0,
        });
        for (const player of players.splice(1)) player.close();
        return shown;
      }
      return [await render(), await render()];
    });
    // The videos have 30 frames a second, so each moves on by three.
    const expected = [
      [282, 6],
      [285, 9],
      [570, 12],
      [573, 15, 0],
      [576, 18, 3],
    ];
    assert.deepEqual(renders, [expected, expected]);
  });

  it("puts sounds on their samples with no prototype changed, and players' through the scene's mixer", async () => {
    const { onsets, length, peak, areOwn } = await run(async () => {
      const { canvas, draw } = await stage.scene();
      const playback = new kit.Playback();
      playback.player(await kit.createAsset('/media/blips.mp4'), { clock: 'free' });
      const methods = () =>
        [AudioScheduledSourceNode, AudioBufferSourceNode].flatMap(({ prototype }) => [
          prototype.start,
          prototype.stop,
        ]);
      const before = methods();
      const isOwn = (method, i) => method === before[i] && `${method}`.includes('[native code]');
      const areOwn = new Set();
      let context;
      // By the tick that starts it. Each is loud from its first sample, or for the oscillator its second.
      const sources = {
        7: () => context.createConstantSource(),
        13() {
          const buffer = context.createBuffer(1, 480, 48_000);
          buffer.getChannelData(0).fill(1);
          return Object.assign(context.createBufferSource(), { buffer });
        },
        22() {
          const oscillator = context.createOscillator();
          oscillator.frequency.value = 6000;
          return oscillator;
        },
        31: () => new ConstantSourceNode(context),
        50: () => context.createConstantSource(),
        71: () => context.createConstantSource(),
      };
      const scene = {
        canvas,
        draw() {
          areOwn.add(methods().every(isOwn));
          draw(0);
        },
        sound(given) {
          void (context = given).resume();
          const quiet = new GainNode(context, { gain: 0.01 });
          quiet.connect(context.destination);
          return quiet;
        },
        step({ tick }) {
          const click = sources[tick]?.();
          if (!click) return;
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
      const isLoud = (value) => value > 0.5;
      // The oscillator's later cycles are no onsets.
      const onsets = left.flatMap((value, i) =>
        isLoud(value) && !left.slice(i - 8, i).some(isLoud) ? i : [],
      );
      return {
        onsets,
        areOwn: [...areOwn],
        length: left.length,
        peak: Math.max(...left.slice(48_000, 56_000)),
      };
    });
    assert.deepEqual([onsets, length], [[5600, 10_400, 17_601, 24_800, 40_000, 56_800], 57_600]);
    assert.deepEqual(areOwn, [true]);
    assert.ok(peak > 0.001 && peak <= 0.01, `${peak}`);
  });
});
