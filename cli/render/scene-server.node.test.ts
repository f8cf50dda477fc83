import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { before, describe, it } from 'node:test';
import { assertNear, clicksIn, numbersIn, upTo } from '../../test/support/inspect.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { renderFolder } from '../../test/support/render-command.mjs';
import { SOAK } from '../../test/support/soak.js';

const FILES = {
  'player.js': `import { createAsset, Playback } from 'framewell';
    const playback = new Playback();
    const player = playback.player(await createAsset('clip.mp4'), { clock: 'free' });
    const context = new OffscreenCanvas(320, 180).getContext('2d');
    export default { canvas: context.canvas, playback, draw: () => context.drawImage(player.frame, 0, 0, 320, 180) };`,
};

describe("framewell render, with a scene's own files", () => {
  const { at, rendered } = renderFolder(FILES);

  before(async () => copyFileSync(await mediaPath('blips.mp4'), at('clip.mp4')));

  if (SOAK)
    it('plays the videos beside a scene that imports the kit', async () => {
      await rendered('player.js -o player.mp4 --start 0.9 --end 1.2 --fps 30 --samples 1');
      assert.deepEqual(await numbersIn(at('player.mp4')), upTo(9, 27));
      assertNear(await clicksIn(at('player.mp4')), [0.1], 0.002);
    });
});
