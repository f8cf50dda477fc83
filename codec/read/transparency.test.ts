import { expect } from 'chai';
import { closing, media, shuffled, until, upTo } from '../../test/support/checks.js';
import { pixelsOf } from '../../test/support/pictures.js';
import { SOAK } from '../../test/support/soak.js';
import { expectColumns, expectNoFringe } from '../../test/support/transparent.js';
import { watching } from '../../test/support/watch.js';
import { configure } from '../settings.js';
import { openVideo } from './open-video.js';
import { usage } from './usage.js';

const keep = closing();
const watch = watching();

describe('a transparent video', () => {
  const names = ['alpha-vp9.webm', 'alpha-converted.mp4'];
  for (const name of SOAK
    ? [...names, 'alpha-own-keyframes.webm', 'alpha-vp8.webm', 'alpha-odd-size.webm']
    : names) {
    it(`gives each frame of ${name} with its own alpha, in any order`, async () => {
      const video = keep(await openVideo(media(name)));
      expect(video).to.include({ hasAlpha: true, frameCount: 60 });
      const frames = upTo(60);
      for (const n of SOAK ? [...frames, ...frames.toReversed()] : shuffled(frames)) {
        const frame = await video.frameAt(n / 30);
        expectColumns(frame, n);
        frame.close();
      }
      expectNoFringe(keep(await video.frameAt(0.5)));
    });
  }

  it('keeps the alpha in its thumbnails', async () => {
    const video = keep(await openVideo(media('alpha-converted.mp4')));
    const at = pixelsOf(keep(await video.thumbnailAt(1, { height: 45 })));
    [255, 128, 120, 0].forEach((alpha, n) =>
      expect(at(n * 20 + 10, 12)[3]).to.be.closeTo(alpha, 3),
    );
  });

  it('is decoded in software where the first choice is hardware', async () => {
    watch({ hardware: '{}' });
    const video = keep(await openVideo(media('alpha-converted.mp4')));
    expectColumns(keep(await video.frameAt(1)), 30);
  });

  it('counts as two decoders, and plays with a budget of one', async () => {
    const videos = await Promise.all(upTo(2).map(() => openVideo(media('alpha-vp9.webm'))));
    videos.forEach(keep);
    keep({ close: () => configure({ decoders: 12 }) });
    for (const [decoders, used] of [
      [4, 4],
      [3, 2],
      [1, 2],
    ]) {
      configure({ decoders });
      const frames = await Promise.all(videos.map((video) => video.frameAt(decoders / 3)));
      for (const frame of frames) expectColumns(keep(frame), decoders * 10);
      await until(async () => (await usage()).decoders === used);
    }
  });

  it('is not what an opaque one is taken for', async () => {
    for (const name of ['vp9.webm', 'plain.mp4'])
      expect(keep(await openVideo(media(name))).hasAlpha).to.equal(false);
  });
});
