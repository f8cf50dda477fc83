// Under the simulated hardware decoder of test/support/hardware-decoder.ts.

import { expect } from 'chai';
import { closing, expectCode, media, shuffled, upTo } from '../../test/support/checks.js';
import { numberOf } from '../../test/support/pictures.js';
import { watching } from '../../test/support/watch.js';
import { SOAK } from '../../test/support/soak.js';
import { configure } from '../settings.js';
import { openVideo } from './open-video.js';

const keep = closing();
const watch = watching();
const onHardware = (traits = {}) => watch({ hardware: JSON.stringify(traits) });
const open = async (name) => keep(await openVideo(media(name)));

async function expectFrames(video, frames) {
  for (const n of frames) expect(await numberOf(video.frameAt(n / 30))).to.equal(n);
}

describe('a hardware decoder', () => {
  if (SOAK)
    it('gives exact frames in any order', async () => {
      onHardware();
      for (const name of ['plain.mp4', 'open-groups.mp4']) {
        const some = upTo(90).filter((n) => n % 3 === 2);
        await expectFrames(await open(name), [
          ...upTo(20),
          ...some.toReversed(),
          ...shuffled(some),
        ]);
      }
    });

  it('is seldom flushed or restarted by jumps', async () => {
    const watcher = onHardware();
    const jumps = upTo(40).map((n) => (7 + n * 413) % 1700);
    await expectFrames(
      keep(await openVideo(await (await fetch(media('blips-long.mp4'))).blob())),
      jumps,
    );
    const { flushed, configured } = await watcher.settled();
    expect(flushed + configured).to.be.below(jumps.length / 4);
  });

  it('hands over to software going backwards, when few of its copies would fit the budget', async () => {
    onHardware();
    const video = await open('hd.mp4');
    async function formatGoingBack(from) {
      await expectFrames(
        video,
        upTo(8).map((n) => from - n),
      );
      return keep(await video.frameAt((from - 8) / 30)).format;
    }
    expect(await formatGoingBack(89)).not.to.equal('I420');
    configure({ memory: 8 * 4 * 1280 * 720 });
    expect(await formatGoingBack(29)).to.equal('I420');
  });

  it('that rejects a stream is replaced by software, once', async () => {
    const watcher = onHardware({ rejects: true });
    const video = await open('plain.mp4');
    await expectFrames(video, [40]);
    const { configured } = await watcher.settled();
    await expectFrames(video, [10, 70]);
    expect((await watcher.settled()).configured).to.be.at.most(configured + 2);
  });

  it('that rejects a stream with no software decoder says so', async () => {
    onHardware({ rejects: true, hasSoftware: false });
    await expectCode((await open('plain.mp4')).frameAt(1), 'damaged', /not supported/);
  });

  it('has every HDR frame copied, so that a cached one looks no different', async () => {
    const watcher = onHardware();
    const video = await open('colours-hdr.mp4');
    const frames = [];
    for (const time of [0, 0.16, 0.12, 0.08]) frames.push(keep(await video.frameAt(time)));
    expect(
      new Set(frames.map((frame) => JSON.stringify([frame.format, frame.colorSpace]))).size,
    ).to.equal(1);
    expect(watcher.mostLent).to.equal(0);
  });
});
