import { expect } from 'chai';
import { closing, media, nextDraw } from '../../test/support/checks.js';
import { assetOf } from '../../test/support/hosting.js';
import {
  BLUE,
  expectColours,
  GREEN,
  GREY,
  numberDrawnIn,
  pixelsOf,
} from '../../test/support/pictures.js';
import { QUADRANTS, quadrantsOf, RED } from '../../test/support/pictures.js';
import { stage } from '../../test/support/stage.js';
import { expectColumns, expectNoFringe } from '../../test/support/transparent.js';
import { watching } from '../../test/support/watch.js';
import { SOAK } from '../../test/support/soak.js';
import { createAsset, Playback } from '../index.js';

const keep = closing();
const watch = watching();

for (const host of [
  'three',
  'pixi',
  ...(SOAK ? ['canvas-2d', 'webgl', 'webgpu', 'three-webgpu'] : []),
]) {
  describe(`the ${host} example`, () => {
    async function start(asset, size = { width: 320, height: 180 }) {
      const { default: show } = await import(`/docs/examples/${host}.js`);
      const canvas = Object.assign(document.createElement('canvas'), size);
      const playback = keep(new Playback());
      const player = playback.player(asset);
      const drawPlayer = await show(player, canvas);
      await player.ready();
      const draw = () => (playback.update(), drawPlayer(), canvas);
      return { player, draw };
    }

    it('shows each exact frame, and nothing while there is none', async () => {
      const { player, draw } = await start(await assetOf('plain.mp4'));
      for (const frame of [0, 1, 2, 30, 29]) {
        player.time = frame / 30;
        await player.ready();
        expect(numberDrawnIn(draw())).to.equal(frame);
      }
      player.clip = 'b';
      expect(pixelsOf(draw())(100, 100)[3]).to.equal(0);
      await player.ready();
      expect(numberDrawnIn(draw())).to.equal(79);
      player.close();
      expect(pixelsOf(draw())(100, 100)[3]).to.equal(0);
    });

    it('is upright and in its colours', async () => {
      const turned = [BLUE, RED, GREY, GREEN];
      const cases = {
        'colours-709': QUADRANTS,
        'wide-pixels': QUADRANTS,
        'turned-90': turned,
        'tall-pixels-turned': turned,
      };
      for (const [name, colours] of Object.entries(cases)) {
        const { draw } = await start(await createAsset(media(`${name}.mp4`)));
        expectColours(quadrantsOf(draw()), colours, 9);
      }
    });

    for (const name of ['alpha-vp9.webm', 'alpha-converted.mp4'].slice(0, SOAK ? 2 : 1))
      it(`shows the alpha of ${name}, with no fringe`, async () => {
        const size = { width: 480, height: 270 };
        const { player, draw } = await start(await createAsset(media(name)), size);
        for (const frame of [0, 45, 30]) {
          player.time = frame / 30;
          await player.ready();
          expectColumns(draw(), frame);
          expectNoFringe(draw());
        }
      });

    if (SOAK || host === 'pixi')
      it('draws a preview as it does the frame', async () => {
        for (const name of [
          'long-colours-601-hd',
          'long-turned-90',
          'long-tall-pixels-turned',
          'converted',
        ]) {
          const { player, draw } = await start(await createAsset(media(`${name}.mp4`)));
          const exact = quadrantsOf(draw());
          // For the first jumps, this thread lets no frame in.
          for (let n = 0; (player.time += 2.1), !player.preview; n++) {
            if (n % 30 < 3) stage.block(20);
            else await nextDraw();
          }
          if (name === 'converted') expect(numberDrawnIn(draw())).to.equal(player.frameIndex);
          // An external texture converts BT.601's primaries, but not those of a frame that is stretched.
          else
            expectColours(
              quadrantsOf(draw()),
              exact,
              host === 'webgpu' && /601/.test(name) ? 25 : 2,
            );
          player.close();
        }
      });

    for (const decoder of SOAK ? ['software', 'hardware'] : host === 'three' ? ['hardware'] : [])
      it(`draws a cached frame of a ${decoder} decoder as it does a borrowed one`, async () => {
        watch(decoder === 'hardware' ? { hardware: '{}' } : {});
        for (const name of ['colours-709', 'colours-601-hd', 'colours-hdr']) {
          const { player, draw } = await start(await createAsset(media(`${name}.mp4`)));
          // Chrome converts a texture's first upload slightly differently from later ones.
          draw();
          const seen = [];
          // Frames are copied from the first step backwards on.
          for (const time of [0.16, 0.12, 0.08]) {
            player.time = time;
            await player.ready();
            seen.push(quadrantsOf(draw()));
          }
          expectColours(seen[2], seen[0], 2);
        }
      });

    if (host.startsWith('three'))
      it('fills its place with a video of another size than its asset states', async () => {
        const { player, draw } = await start(
          await assetOf('plain.mp4', { width: 160, height: 90 }),
        );
        player.time = 1;
        await player.ready();
        expect(numberDrawnIn(draw())).to.equal(30);
        player.time = 2;
        await player.ready();
        expect(numberDrawnIn(draw())).to.equal(60);
        const { PlayerTexture } = await import('./three.js');
        const texture = new PlayerTexture(player);
        await nextDraw();
        texture.update();
        expect(texture.image).to.equal(player.frame);
      });

    if (!['webgl', 'three', 'pixi'].includes(host)) return;
    it('uploads only when the frame changes', async () => {
      const { player, draw } = await start(await assetOf('plain.mp4'));
      const gl = draw().getContext('webgl2');
      let uploads = 0;
      for (const name of ['texImage2D', 'texSubImage2D']) {
        const upload = gl[name];
        gl[name] = (...args) => (uploads++, upload.apply(gl, args));
      }
      for (const time of [0, 0.01, 0.02, 0.04, 0.05, 0.06]) {
        player.time = time;
        await Promise.all([player.ready(), nextDraw()]);
        draw();
      }
      expect(uploads).to.equal(1);
    });
  });
}
