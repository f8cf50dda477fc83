import { expect } from 'chai';
import { closing, expectCode, media, mediaBlob, upTo } from '../../test/support/checks.js';
import { expectFfmpegsFrames } from '../../test/support/exact-frames.js';
import { numberOf, pixelsOf, sumOf } from '../../test/support/pictures.js';
import { SOAK } from '../../test/support/soak.js';
import { openVideo } from './open-video.js';

const keep = closing();
const open = async (name) => keep(await openVideo(media(name)));
const sumsOf = async (name) =>
  (await (await fetch(`${media(name)}?frames`)).json()).map(({ sum }) => sum);

/** From the end, so that no keyframe has the benefit of those before it. */
async function sumsBackwards(video) {
  const sums = [];
  for (const n of upTo(video.frameCount).reverse())
    sums.unshift(await sumOf(video.frameAt(video.timeOf(n))));
  return sums;
}

describe('an MP4 that is written unusually', () => {
  const names = `as-apple-writes unknown-level vp9-level-0 sample-group no-offsets no-sets-in-index
    start-codes start-codes-with-sets`;
  for (const name of names.split(/\s+/)) {
    it(`has the frames of its clean original: ${name}.mp4`, async () => {
      const original = name.startsWith('vp9') ? 'vp9.mp4' : 'plain.mp4';
      expect(await sumsBackwards(await open(`${name}.mp4`))).to.eql(await sumsOf(original));
    });
  }

  it("has ffmpeg's frames where two encodes were joined, wherever it is entered", async () => {
    const sums = await sumsOf('joined.mp4');
    for (const jumps of [[80, 20, 65], [62], [50, 20, 80, 35]]) {
      const video = await open('joined.mp4');
      for (const n of jumps) expect(await sumOf(video.frameAt(n / 30)), `${n}`).to.equal(sums[n]);
    }
    if (SOAK) await expectFfmpegsFrames('joined.mp4');
  });

  it('gives frames and thumbnails in their own shape after a change of size', async () => {
    const video = await open('joined-upright.mp4');
    expect(keep(await video.frameAt(2))).to.include({ displayWidth: 160, displayHeight: 240 });
    expect(keep(await video.frameAt(1))).to.include({ displayWidth: 320, displayHeight: 180 });
    const at = pixelsOf(keep(await video.thumbnailAt(2)));
    expect([at(10, 45), at(150, 45)]).to.eql(Array(2).fill([0, 0, 0, 255]));
    expect(at(80, 45)).not.to.eql([0, 0, 0, 255]);
  });

  it('gives no frame out of order where B-frames without times begin late', async () => {
    const video = await open('no-offsets-late.mp4');
    expect(await numberOf(video.frameAt(5))).to.equal(150);
    for (const n of [301, 302, 320]) await expectCode(video.frameAt(n / 30), 'damaged', /order/);
  });

  for (const name of ['oversized-fragment', 'oversized-first-track', 'oversized-last-track']) {
    it(`loses nothing to a box that claims too much: ${name}.mp4`, async () => {
      const video = await open(`${name}.mp4`);
      expect(video).to.include({ frameCount: 300, warning: undefined });
      expect(await numberOf(video.frameAt(14 / 30))).to.equal(14);
      expect((await video.peaks({ end: 0.5, count: 1 }))[0]).to.be.above(0.4);
    });
  }

  it('holds the last frame while its audio runs on, but not for padding', async () => {
    const video = await open('sound-runs-on.mp4');
    expect(video).to.include({ duration: 10, frameCount: 90, frameRate: 30 });
    expect(await numberOf(video.frameAt(9))).to.equal(89);
    expect((await open('blips-fragments.mp4')).duration).to.equal(10);
  });

  it('is refused at once if it counts more samples than it has bytes', async () => {
    const bytes = await (await mediaBlob('plain.mp4')).bytes();
    const stsz = new TextDecoder('latin1').decode(bytes).indexOf('stsz');
    for (const size of [0, 1]) {
      new DataView(bytes.buffer).setBigUint64(stsz + 8, (BigInt(size) << 32n) + 9_000_000n);
      await expectCode(openVideo(new Blob([bytes])), 'damaged');
    }
  });
});

describe('a file that is cut off', () => {
  for (const name of [
    'cut-in-media.mp4',
    'cut-in-fragment.mp4',
    'cut.mkv',
    'cut-to-zeros.mkv',
    'cut-live.webm',
  ]) {
    it(`opens with the frames that ffmpeg finds whole, and says so: ${name}`, async () => {
      const video = await open(name);
      const original = await sumsOf(name.endsWith('webm') ? 'live.webm' : 'plain.mp4');
      const whole = (await sumsOf(name)).filter((sum) => original.includes(sum));
      expect(whole).to.have.length.within(30, 60);
      expect(await sumsBackwards(video)).to.eql(whole);
      expect(video.warning).to.match(/cut off after 1\.\d s/);
    });
  }

  it('says so if it ends in the index of a fragment', async () => {
    const blob = await mediaBlob('fragments.mp4');
    const lastMoof = new TextDecoder('latin1').decode(await blob.bytes()).lastIndexOf('moof');
    const video = keep(await openVideo(blob.slice(0, lastMoof + 20)));
    expect(video).to.include({ frameCount: 75, warning: 'The file is cut off after 2.5 s.' });
  });
});

if (SOAK) {
  const hasReported = (await fetch(media('reported/README.md'))).ok;
  (hasReported ? describe : describe.skip)('reported files, where ../shared/media has them', () => {
    const counts = { 'crash-in-media.mp4': 45 };
    const names = `no-restriction-count-by-one.mp4 no-restriction-deepens.mkv sample-group-count.mp4
      vp9-level-zero.mp4 no-ctts.mp4 start-codes.mp4 joined-open-groups-cavlc.mp4 joined-other-size.mp4
      centre-aac-7.1.mp4 mp3-sound.mov camera-422-10bit-pcm.mov crash-in-media.mp4`;
    for (const name of names.split(/\s+/)) {
      it(`${name} has ffmpeg's frames, and its beep`, async () => {
        const video = await open(`reported/${name}`);
        expect(video.frameCount).to.equal(counts[name] ?? 60);
        expect(await sumsBackwards(video)).to.eql(await sumsOf(`reported/${name}`));
        const peaks = await video.peaks({ end: 1, count: 20 });
        expect(peaks.findIndex((peak) => peak > 0.2)).to.equal(video.hasAudio ? 10 : -1);
      });
    }

    it('still-stretches.mp4 lasts as long as its audio', async () => {
      expect((await open('reported/still-stretches.mp4')).duration).to.equal(14);
    });
  });
}
