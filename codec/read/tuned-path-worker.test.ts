import { expect } from 'chai';
import { closing, expectCode, media, mediaBlob, until, upTo } from '../../test/support/checks.js';
import { numberOf } from '../../test/support/pictures.js';
import { watching } from '../../test/support/watch.js';
import { SOAK } from '../../test/support/soak.js';
import { openVideo } from './open-video.js';
import { configure } from '../settings.js';
import { usage } from './usage.js';

const keep = closing();
const watch = watching();
const open = async (name) => keep(await openVideo(media(name)));

async function expectFrames(video, frames) {
  for (const n of frames) expect(await numberOf(video.frameAt(n / 30))).to.equal(n);
}

describe('the worker', () => {
  it('leaves no frame, decoder or worker open after many rounds of open, seek and close', async () => {
    const watcher = watch();
    const blob = await mediaBlob('plain.mp4');
    async function round(n) {
      const video = await openVideo(blob);
      const first = (n * 37) % 80;
      await expectFrames(video, n % 2 ? [first, first + 1] : [first + 1, first]);
      const unanswered = video.frameAt(2.9).then(
        (frame) => frame.close(),
        () => {},
      );
      video.close();
      await unanswered;
    }
    // While one video keeps the worker alive, the end of the worker cannot hide a leak.
    const anchor = await openVideo(blob);
    for (const n of upTo(SOAK ? 150 : 30)) await round(n);
    expect(await watcher.settled()).to.include({ decoders: 0, frames: 0 });
    anchor.close();
    for (const n of upTo(SOAK ? 50 : 10)) {
      await round(n);
      await until(() => watcher.workers.size === 0);
    }
    expect(watcher.openFrames).to.equal(0);
    expect(await usage()).to.eql({ frames: 0, bytes: 0, decoders: 0 });
  });

  it('fails its videos when it crashes, and is started again for the next', async () => {
    const watcher = watch();
    const video = await open('plain.mp4');
    watcher.send({ crash: true });
    await until(() => watcher.workers.size === 0);
    await expectCode(video.frameAt(1), 'worker-failed');
    await expectFrames(await open('plain.mp4'), [30]);
  });

  it('says what to do when it cannot be loaded', async () => {
    watch();
    configure({ workerUrl: '/absent-worker.js' });
    await expectCode(openVideo(media('plain.mp4')), 'worker-failed', /workerUrl/);
  });
});
