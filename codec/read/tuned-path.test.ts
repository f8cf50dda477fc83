import { expect } from 'chai';
import { closing, media, rejectionOf, shuffled, upTo } from '../../test/support/checks.js';
import { numberOf } from '../../test/support/pictures.js';
import { watching } from '../../test/support/watch.js';
import { openVideo } from './open-video.js';
import { configure } from '../settings.js';
import { usage } from './usage.js';

const keep = closing();
const watch = watching();
const open = async (name) => keep(await openVideo(media(name)));

async function expectFrames(video, frames) {
  for (const n of frames) expect(await numberOf(video.frameAt(n / 30))).to.equal(n);
}

describe('the tuned path', () => {
  it('decodes each frame once going forwards, copies none and holds at most three', async () => {
    const watcher = watch();
    await expectFrames(await open('plain.mp4'), upTo(90));
    // The first call is a jump, which is flushed out.
    expect(await watcher.settled()).to.include({ decoded: 91, copies: 0, configured: 1 });
    expect(watcher.mostLent).to.be.at.most(3);
  });

  it('leaves out unreferenced frames on the way to a far one', async () => {
    const watcher = watch();
    await expectFrames(await open('long-groups.mp4'), [280]);
    // Of each I B B B P, the outer two B-frames are unreferenced.
    expect((await watcher.settled()).decoded).to.be.within(141, 160);
  });

  it('carries on from a far frame instead of restarting', async () => {
    const watcher = watch();
    await expectFrames(await open('long-groups.mp4'), [200, 201, 202, 240]);
    expect((await watcher.settled()).decoded).to.be.below(150);
  });

  it('decodes each GOP once going backwards, ahead of the calls', async () => {
    const watcher = watch();
    const video = await open('plain.mp4');
    await expectFrames(video, [89, 88]);
    await watcher.settled();
    expect((await usage()).frames).to.equal(29);
    await expectFrames(video, upTo(88).reverse());
    expect((await watcher.settled()).decoded).to.be.at.most(90 + 15);
  });

  it('decodes nothing while scrubbing over frames that it has been through', async () => {
    const watcher = watch();
    const video = await open('plain.mp4');
    const sweep = (frames) => [...upTo(frames), ...upTo(frames).reverse()].map((n) => n + 20);
    await expectFrames(video, [...sweep(44), ...sweep(44)]);
    const { decoded } = await watcher.settled();
    // This sweep turns earlier, so the frames that it prefetches have been visited too.
    await expectFrames(video, sweep(40));
    expect(await watcher.settled()).to.include({ decoded });
  });

  it('keeps the frames that jumps return to', async () => {
    const watcher = watch();
    const video = await open('plain.mp4');
    await expectFrames(video, [20, 70, 20, 70]);
    const { decoded } = await watcher.settled();
    await expectFrames(video, [20, 70, 20, 70]);
    expect(await watcher.settled()).to.include({ decoded, copies: 2 });
  });

  it('drops work that nobody waits for', async () => {
    const watcher = watch();
    const video = await open('long-groups.mp4');
    const stop = new AbortController();
    const far = video.frameAt(599 / 30, { signal: stop.signal });
    await Promise.resolve();
    stop.abort();
    expect(await rejectionOf(far)).to.equal(stop.signal.reason);
    await expectFrames(video, [0]);
    expect((await watcher.settled()).decoded).to.be.below(20);
  });

  it('keeps all open videos under one memory budget', async () => {
    watch();
    configure({ memory: 20e6 });
    const videos = [await open('hd.mp4'), await open('hd.mp4')];
    let most = 0;
    for (const n of upTo(60).reverse()) {
      for (const video of videos) await expectFrames(video, [n]);
      most = Math.max(most, (await usage()).bytes);
    }
    expect(most).to.be.within(10e6, 20e6);
    configure({ memory: 0 });
    expect((await usage()).bytes).to.equal(0);
    await expectFrames(videos[0], [5, 6, 7, 6, 5, 80]);
  });

  it('shares fewer decoders than there are videos', async () => {
    const watcher = watch();
    configure({ decoders: 2 });
    const videos = await Promise.all(upTo(6).map(() => open('plain.mp4')));
    await Promise.all(
      videos.map((video, i) => expectFrames(video, i % 2 ? upTo(40) : shuffled(upTo(40)))),
    );
    expect((await watcher.settled()).mostDecoders).to.equal(2);
  });
});
