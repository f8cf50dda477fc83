import { expect } from 'chai';
import { closing, expectCode, media, shuffled, upTo } from '../../test/support/checks.js';
import { numberOf, sumOf } from '../../test/support/pictures.js';
import { openVideo } from './open-video.js';

const keep = closing();

/** Every frame is ffmpeg's, bit for bit and at ffmpeg's time, in whatever order it is asked for. */
async function expectFfmpegsFrames(name, orders = ['forward', 'backward', 'random']) {
  const expected = await (await fetch(`${media(name)}?frames`)).json();
  const frames = upTo(expected.length);
  for (const order of orders) {
    const video = await openVideo(media(name));
    try {
      expect(video.frameCount).to.equal(expected.length);
      const sequence = { forward: frames, backward: frames.toReversed(), random: shuffled(frames) };
      for (const frame of sequence[order]) {
        const { time, sum } = expected[frame];
        expect(video.timeOf(frame), `start of frame ${frame}`).to.be.closeTo(time, 1e-6);
        expect(await sumOf(video.frameAt(time)), `frame ${frame}, ${order}`).to.equal(sum);
      }
    } finally {
      video.close();
    }
  }
}

describe("frames agree with ffmpeg's", () => {
  const names = `plain.mp4 plain.mov ntsc.mp4 long-groups.mp4 all-keyframes.mp4 open-groups.mp4
    open-groups-flat.mp4 open-groups-cut.mp4 intra-refresh.mp4 interlaced.mp4 vp9.mp4 av1.mp4
    variable-rate.mp4 trimmed.mp4 starts-late.mp4 no-edit-list.mp4 negative-shifts.mp4
    fragments.mp4 fragments-after-table.mp4 fragments-dash.mp4 no-sync-table.mp4
    no-sync-table-vp9.mp4 no-sync-table-av1.mp4 with-sound.mp4`;
  for (const name of names.split(/\s+/)) it(`in ${name}`, () => expectFfmpegsFrames(name));
});

describe('the numbers drawn into frames', () => {
  it('show frame 1 at 0.033 s in a 29.97 fps video', async () => {
    const video = keep(await openVideo(media('ntsc.mp4')));
    expect(await numberOf(video.frameAt(0.033))).to.equal(1);
    expect(await numberOf(video.frameAt(0.0328))).to.equal(0);
    expect(video.frameRate).to.equal(30000 / 1001);
  });

  it('start after the pre-roll that an edit list hides', async () => {
    const video = keep(await openVideo(media('trimmed.mp4')));
    expect(await numberOf(video.frameAt(0))).to.equal(21);
    expect(video.duration).to.equal(2.3);
  });

  it('follow an edit list that rearranges the video', async () => {
    const video = keep(await openVideo(media('two-edits.mp4')));
    const numbers = await Promise.all(upTo(30).map((n) => numberOf(video.frameAt(n / 30))));
    expect(numbers).to.eql([...upTo(15).map((n) => n + 60), ...upTo(15).map((n) => n + 20)]);
    expect(video.duration).to.equal(1);
  });

  it('come from the film, not from a larger still in the first track', async () => {
    const video = keep(await openVideo(media('still-first.mp4')));
    expect([video.width, video.frameCount]).to.eql([320, 90]);
    expect(await numberOf(video.frameAt(1))).to.equal(30);
  });

  it('hold a frame through a gap', async () => {
    const video = keep(await openVideo(media('variable-rate.mp4')));
    expect(await numberOf(video.frameAt(1))).to.equal(10);
    expect(video.frameRate).to.equal(30);
  });
});

for (const folder of ['shared', 'awkward']) {
  const response = await fetch(media(`${folder}/index.json`));
  const files = response.ok ? await response.json() : [];
  const hasHevc = (await VideoDecoder.isConfigSupported({ codec: 'hvc1.1.6.L93.B0' })).supported;
  const hevc = hasHevc ? [] : ['phone-8k', 'motion-photo', 'phone-dolby'];
  const undecodable = [...hevc, 'bunny-mpeg4', 'bunny-h263', 'prores'];

  describe(`real files in ${folder}`, () => {
    if (!response.ok) it.skip('are skipped, because ../shared/media is absent', () => {});

    for (const { file, ...facts } of files) {
      const { ok = true, width, height, seconds, fps, sound } = facts.expect ?? facts;
      const name = `${folder}/${file}`;
      if (!/\.(mp4|mov|m4a|3gp)$/.test(file)) {
        it(`${file} is to be converted first`, () =>
          expectCode(openVideo(media(name)), 'unsupported-container', /Convert it first/));
      } else if (!ok) {
        it(`${file} has no picture`, () => expectCode(openVideo(media(name)), 'no-picture'));
      } else if (undecodable.some((start) => file.startsWith(start))) {
        it(`${file} needs another codec`, () =>
          expectCode(openVideo(media(name)), 'unsupported-codec'));
      } else {
        it(`${file} has its stated shape and ffmpeg's frames`, async () => {
          const video = keep(await openVideo(media(name)));
          expect(video.width).to.be.closeTo(width, 1);
          expect(video.height).to.be.closeTo(height, 1);
          expect(video.duration).to.be.closeTo(seconds, 0.002);
          expect(video.hasAudio).to.equal(sound);
          if (fps) expect(video.frameRate).to.be.closeTo(fps, 0.1);
          await expectFfmpegsFrames(name, ['forward', 'random']);
        });
      }
    }
  });
}
