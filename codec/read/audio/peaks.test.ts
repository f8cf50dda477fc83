import { expect } from 'chai';
import {
  closing,
  expectCode,
  media,
  mediaBlob,
  rejectionOf,
  upTo,
} from '../../../test/support/checks.js';
import { previewStartOf, slowLibrary } from '../../../test/support/slow-library.js';
import { numberOf } from '../../../test/support/pictures.js';
import { writePreviewHeader } from '../../../core/formats/preview.js';
import { openVideo } from '../open-video.js';

const keep = closing();
const loudIn = (peaks) => [...peaks.keys()].filter((part) => peaks[part] > 0.2);

describe("a video's peaks", () => {
  for (const name of ['blips-long.mp4', 'converted.mp4']) {
    it(`show where each blip of ${name} is, at any scale`, async () => {
      const video = keep(await openVideo(media(name)));
      const quarters = await video.peaks({ start: 50.875, end: 55.875, count: 20 });
      expect(loudIn(quarters)).to.eql([0, 4, 8, 12, 16]);
      expect(Math.max(...quarters)).to.be.within(0.45, 0.65);
      for (const count of [20, 200]) {
        const [first] = loudIn(await video.peaks({ start: 6.9, end: 7.1, count }));
        expect(first).to.be.within(count / 2 - 1, count / 2);
      }
      expect(loudIn(await video.peaks({ count: 60 }))).to.eql(upTo(60));
      expect(loudIn(await video.peaks({ start: -60, end: 120, count: 3 }))).to.eql([1]);
    });
  }

  it('are read from a converted video without its audio', async () => {
    const library = slowLibrary('converted.mp4');
    const { source, fetch } = await library.locate();
    const start = await previewStartOf('converted.mp4');
    await keep(await openVideo(source, { fetch })).peaks({ count: 600 });
    expect(
      library.requests.filter((request) => request.start > 1e6 && request.start < start),
    ).to.eql([]);
  });

  it('are read from a preview that has no pictures', async () => {
    const [blob, start] = [await mediaBlob('converted.mp4'), await previewStartOf('converted.mp4')];
    const header = writePreviewHeader({
      frames: 0,
      gopFrames: 0,
      width: 0,
      height: 0,
      avcCBytes: 0,
      peaks: 3,
    });
    const video = keep(
      await openVideo(new Blob([blob.slice(0, start), header, Uint8Array.of(0, 255, 0)])),
    );
    expect([...(await video.peaks({ end: 0.03, count: 3 }))]).to.eql([0, 1, 0]);
    expect(await numberOf(video.thumbnailAt(1))).to.equal(30);
  });

  it('are silence without audio, and are refused with a cause', async () => {
    const video = keep(await openVideo(media('plain.mp4')));
    expect(await video.peaks({ count: 2 })).to.eql(new Float32Array(2));
    for (const options of [
      undefined,
      { count: 0 },
      { count: 1e9 },
      { count: 1, start: 2, end: 1 },
      { count: 1, end: NaN },
    ])
      await expectCode(video.peaks(options), 'bad-argument');
    await expectCode(
      keep(await openVideo(media('blips-ac3.mp4'))).peaks({ count: 9 }),
      'unsupported-codec',
    );
  });

  it('can be given up', async () => {
    const video = keep(await openVideo(media('blips-long.mp4')));
    const stop = new AbortController();
    const peaks = video.peaks({ count: 60, signal: stop.signal });
    setTimeout(() => stop.abort());
    expect(await rejectionOf(peaks)).to.equal(stop.signal.reason);
  });
});
