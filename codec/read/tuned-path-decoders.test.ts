import { expect } from 'chai';
import { closing, media, shuffled, sleep, until, upTo } from '../../test/support/checks.js';
import {
  BLUE,
  GREEN,
  GREY,
  RED,
  expectColours,
  numberOf,
  quadrantsOf,
} from '../../test/support/pictures.js';
import { watching } from '../../test/support/watch.js';
import { SOAK } from '../../test/support/soak.js';
import { openVideo } from './open-video.js';

const keep = closing();
const watch = watching();
const open = async (name) => keep(await openVideo(media(name)));

async function expectFrames(video, frames) {
  for (const n of frames) expect(await numberOf(video.frameAt(n / 30))).to.equal(n);
}

describe('a decoder that', () => {
  it('stalls when four of its frames are held never has to be replaced', async () => {
    const watcher = watch({ stallsAt: 4 });
    const video = await open('plain.mp4');
    const held = [];
    for (const n of upTo(30)) held.push(await video.frameAt(n / 30));
    held.push(...(await Promise.all(upTo(30).map((n) => video.frameAt(1 + n / 30)))));
    await expectFrames(
      video,
      upTo(30).map((n) => n + 60),
    );
    expect(await Promise.all(held.map(numberOf))).to.eql(upTo(60));
    expect(await watcher.settled()).to.include({ configured: 1 });
    await expectFrames(video, [...upTo(90).reverse(), ...shuffled(upTo(90))]);
  });

  it('is taken away, idle or at work, is replaced', async () => {
    const watcher = watch();
    const video = await open('long-groups.mp4');
    await expectFrames(video, [0, 1, 2]);
    await watcher.settled();
    watcher.send({ reclaim: true });
    await until(() => watcher.counts.decoders === 0);
    await expectFrames(video, [3, 4, 5, 6, 7]);
    for (const n of [290, 590, 280]) {
      const frame = video.frameAt(n / 30);
      await sleep(5);
      watcher.send({ reclaim: true });
      expect(await numberOf(frame)).to.equal(n);
    }
  });

  if (SOAK)
    it('stops answering is replaced', async () => {
      const watcher = watch();
      const video = await open('plain.mp4');
      await expectFrames(video, [0]);
      watcher.send({ freeze: true });
      await watcher.settled();
      await expectFrames(video, [50]);
    });

  it('gives frames with no format has them copied through a canvas', async () => {
    const watcher = watch({ opaque: true });
    await expectFrames(await open('plain.mp4'), upTo(40).reverse());
    const turned = await open('turned-90.mp4');
    keep(await turned.frameAt(0.16));
    const frame = keep(await turned.frameAt(0));
    expect([frame.displayWidth, frame.displayHeight]).to.eql([240, 320]);
    expectColours(quadrantsOf(frame), [BLUE, RED, GREY, GREEN], 9);
    expect(await watcher.settled()).to.include({ copies: 0 });
  });
});
