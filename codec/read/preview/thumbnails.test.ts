import { expect } from 'chai';
import {
  closing,
  expectCode,
  media,
  mediaBlob,
  rejectionOf,
  upTo,
} from '../../../test/support/checks.js';
import {
  BLUE,
  expectColours,
  GREEN,
  GREY,
  numberOf,
  pixelsOf,
  quadrantsOf,
  RED,
} from '../../../test/support/pictures.js';
import { previewStartOf, slowLibrary } from '../../../test/support/slow-library.js';
import { SOAK } from '../../../test/support/soak.js';
import { openVideo } from '../open-video.js';

const keep = closing();

async function openNoting(name) {
  const library = slowLibrary(name);
  const { source, fetch } = await library.locate();
  const video = keep(await openVideo(source, { fetch }));
  library.requests.length = 0;
  return { video, library };
}

describe('a thumbnail', () => {
  for (const name of ['blips-long.mp4', 'converted.mp4']) {
    it(`of ${name} shows exactly its frame, at any height`, async () => {
      const video = keep(await openVideo(media(name)));
      const frames = [0, 1, 14, 15, 777, 1799, ...upTo(10).map((n) => n * 131)];
      const thumbnails = frames.map((n) => numberOf(video.thumbnailAt(n / 30)));
      expect(await Promise.all(thumbnails)).to.eql(frames);
      const sizes = [{}, { height: 18 }, { height: 360 }].map((options) =>
        video.thumbnailAt(1, options),
      );
      expect((await Promise.all(sizes)).map(({ width, height }) => `${width}×${height}`)).to.eql([
        '160×90',
        '32×18',
        '640×360',
      ]);
    });
  }

  it('comes from the preview of a converted video, unless that is too small', async () => {
    const start = await previewStartOf('converted.mp4');
    const { video, library } = await openNoting('converted.mp4');
    const isOfPictures = (request) => request.start > 1e6 && request.start < start;
    expect(await numberOf(video.thumbnailAt(50.1))).to.equal(1503);
    expect(library.requests.some(isOfPictures)).to.equal(false);
    expect(await numberOf(video.thumbnailAt(50.1, { height: 180 }))).to.equal(1503);
    expect(library.requests.some(isOfPictures)).to.equal(true);
  });

  if (SOAK)
    it('shows a small change in a video that has room for only a poor preview', async () => {
      const video = keep(await openVideo(media('converted-slides.mp4')));
      for (const frame of [20, 39, 70, 111]) {
        const [red] = pixelsOf(await video.thumbnailAt(frame / 30))(8, 8);
        expect(red).to.be.closeTo(frame % 60 < 30 ? 102 : 153, 12);
      }
    });

  it("of a keyframe takes only that frame's bytes", async () => {
    const { video, library } = await openNoting('hd.mp4');
    expect(await numberOf(video.thumbnailAt(2))).to.equal(60);
    const oneOfSixGroups = (await mediaBlob('hd.mp4')).size / 6;
    expect(library.requests.map(({ start, end }) => end - start < oneOfSixGroups / 3)).to.eql([
      true,
    ]);
  });

  it('is upright', async () => {
    const thumbnail = await keep(await openVideo(media('turned-90.mp4'))).thumbnailAt(0, {
      height: 40,
    });
    expect([thumbnail.width, thumbnail.height]).to.eql([30, 40]);
    expectColours(quadrantsOf(thumbnail), [BLUE, RED, GREY, GREEN], 9);
  });

  it('comes from the video itself where the preview is of another version or cut off', async () => {
    const [blob, start] = [await mediaBlob('converted.mp4'), await previewStartOf('converted.mp4')];
    const newer = new Blob([(await blob.bytes()).with(start + 7, 2).fill(0, start + 32)]);
    for (const file of [newer, blob.slice(0, start + 20_000)]) {
      expect(await numberOf(keep(await openVideo(file)).thumbnailAt(50.1))).to.equal(1503);
    }
  });

  it('can be given up, which cancels its request, and is refused for a closed video or a bad height', async () => {
    const { video, library } = await openNoting('hd.mp4');
    const stop = new AbortController();
    library.stalls = (request) => (stop.abort(), !request.signal.aborted);
    const calls = upTo(9).map(() => rejectionOf(video.thumbnailAt(2, { signal: stop.signal })));
    expect(new Set(await Promise.all(calls))).to.eql(new Set([stop.signal.reason]));
    library.stalls = () => false;
    expect(await numberOf(video.thumbnailAt(2.5))).to.equal(75);
    expect(library.requests[0].signal.aborted).to.equal(true);

    for (const height of [0, 1.5, NaN, 1e6, '90'])
      await expectCode(video.thumbnailAt(0, { height }), 'bad-argument');
    const waiting = video.thumbnailAt(1);
    video.close();
    await expectCode(waiting, 'closed');
  });
});
