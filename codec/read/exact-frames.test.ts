import { expect } from 'chai';
import { closing, media, upTo } from '../../test/support/checks.js';
import { describeRealFiles, expectFfmpegsFrames } from '../../test/support/exact-frames.js';
import { numberOf } from '../../test/support/pictures.js';
import { SOAK } from '../../test/support/soak.js';
import { openVideo } from './open-video.js';

const keep = closing();

describe("frames agree with ffmpeg's", () => {
  const names = `plain.mp4 ntsc.mp4 open-groups.mp4 open-groups-cut.mp4 vp9.mp4 av1.mp4 trimmed.mp4
    negative-shifts.mp4 fragments-dash.mp4 no-sync-table.mp4`;
  const more = `plain.mov all-keyframes.mp4 open-groups-flat.mp4 intra-refresh.mp4 interlaced.mp4
    variable-rate.mp4 starts-late.mp4 no-edit-list.mp4 fragments.mp4 fragments-after-table.mp4
    no-sync-table-vp9.mp4 no-sync-table-av1.mp4 with-sound.mp4 long-groups.mp4`;
  for (const name of (SOAK ? `${names} ${more}` : names).split(/\s+/)) {
    const isInEveryOrder = SOAK || /^(plain|open-groups).mp4/.test(name);
    it(`in ${name}`, () => expectFfmpegsFrames(name, isInEveryOrder ? undefined : ['random']));
  }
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

  it('come from the main track, not from a larger still in the first track', async () => {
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

if (SOAK) await describeRealFiles('awkward');
