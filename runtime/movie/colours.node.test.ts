/* global exporting, kit, stage */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { assertNear, pictureIn, planesIn } from '../../test/support/inspect.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { useStage } from '../../test/support/site.mjs';

describe("a movie's colours", () => {
  const run = useStage();

  it('are within 3 levels of the footage that the renderer draws, with no GPU', async () => {
    const { paths } = await run(async () => {
      const canvas = new OffscreenCanvas(640, 360);
      const [renderer, playback] = [await kit.createRenderer(canvas), new kit.Playback()];
      const player = playback.player(await exporting.asset('bars.mp4'));
      const scene = { canvas, playback, draw: () => renderer.draw([{ source: player.frame }]) };
      return stage.movie({ scene, fps: 5, duration: 0.2, samples: 1, outputs: ['mp4', 'png'] });
    });
    const [source, ...outputs] = await Promise.all(
      [await mediaPath('bars.mp4'), ...paths].map((path) => pictureIn(path)),
    );
    const barsIn = (at) => [114, 183, 251, 320, 389, 457, 526].map((x) => at(x, 100));
    assertNear(barsIn(source).at(-1), [0, 0, 191, 255], 1);
    for (const output of outputs) assertNear(barsIn(output), barsIn(source), 3);
  });

  it('are the same in opaque outputs, whether or not one with alpha is written beside them', async () => {
    const render = (more) =>
      run(
        async (outputs) => {
          const context = new OffscreenCanvas(64, 64).getContext('2d');
          function draw({ sample }) {
            context.reset();
            context.fillStyle = '#fff';
            context.fillRect(0, 0, 8 + 8 * sample, 64);
          }
          return stage.movie({
            scene: { canvas: context.canvas, draw },
            fps: 5,
            duration: 0.2,
            samples: 6,
            outputs,
          });
        },
        ['mp4', 'png', ...more],
      );
    const [alone, beside] = [await render([]), await render([{ format: 'png', alpha: true }])];
    assert.deepEqual(await planesIn(beside.paths[0]), await planesIn(alone.paths[0]));
    assert.deepEqual(readFileSync(beside.paths[1]), readFileSync(alone.paths[1]));
    // Half of the samples cover this pixel. Half of white's light is 188.
    const [opaque, transparent] = await Promise.all(
      beside.paths.slice(1).map((path) => pictureIn(path)),
    );
    assertNear(
      [opaque(28, 9), transparent(28, 9)],
      [
        [188, 188, 188, 255],
        [255, 255, 255, 128],
      ],
      1,
    );
  });
});
