import { expect } from 'chai';
import { closing, expectCode, fc, media, mediaBlob } from '../../test/support/checks.js';
import { rejectionOf, shuffled, upTo } from '../../test/support/checks.js';
import { numberOf } from '../../test/support/pictures.js';
import { openVideo } from './open-video.js';

const keep = closing();

describe('an open video', () => {
  it('describes itself', async () => {
    const video = keep(await openVideo(await mediaBlob('with-sound.mp4')));
    const facts = { width: 320, height: 180, duration: 3, frameCount: 90, frameRate: 30 };
    expect(video).to.include({ ...facts, hasAudio: true });
  });

  it('opens whether its brand is cut short or left out', async () => {
    const fragmented = await mediaBlob('blips-fragments.mp4');
    const short = new Blob([fragmented, Uint8Array.of(0, 0, 0, 12), 'ftypisom']);
    const none = new Blob([fragmented.slice(0, 4), 'free', fragmented.slice(8)]);
    const { frameCount } = keep(await openVideo(fragmented));
    for (const blob of [short, none])
      expect(keep(await openVideo(blob))).to.include({ frameCount, hasAudio: true });
  });

  it('stamps a frame with its own start and length', async () => {
    const video = keep(await openVideo(media('starts-late.mp4')));
    expect(keep(await video.frameAt(1.01))).to.include({ timestamp: 1e6, duration: 33_333 });
  });

  it('gives the first or last frame for a time outside it', async () => {
    const video = keep(await openVideo(media('plain.mp4')));
    const numbers = [-Infinity, -1, 3, Infinity].map((time) => numberOf(video.frameAt(time)));
    expect(await Promise.all(numbers)).to.eql([0, 0, 89, 89]);
  });

  it('refuses a time that is not a number', async () => {
    const video = keep(await openVideo(media('plain.mp4')));
    for (const time of [NaN, undefined, '1']) await expectCode(video.frameAt(time), 'bad-argument');
  });

  it('gives each of many overlapping calls its own frame', async () => {
    const video = keep(await openVideo(media('long-groups.mp4')));
    const asked = shuffled([...upTo(620), ...upTo(50)]);
    const frames = await Promise.all(asked.map((n) => video.frameAt(n / 30)));
    expect(await Promise.all(frames.map(numberOf))).to.eql(asked);
  });

  it('answers every call, however calls and aborts interleave', async () => {
    const video = keep(await openVideo(media('open-groups.mp4')));
    const call = fc.record({
      move: fc.integer({ min: -20, max: 20 }),
      then: fc.constantFrom('wait', 'go', 'abort'),
    });
    let at = 90;
    const property = fc.property(fc.array(call), async (calls) => {
      const answers = [];
      for (const { move, then } of calls) {
        const frame = (at = (at + move + 180) % 180);
        const stop = new AbortController();
        const answer = numberOf(video.frameAt(frame / 30, { signal: stop.signal })).then(
          (number) => expect(number).to.equal(frame),
          (error) => expect(error).to.equal(stop.signal.reason),
        );
        answers.push(answer);
        if (then === 'wait') await answer;
        if (then === 'abort') setTimeout(() => stop.abort());
      }
      await Promise.all(answers);
    });
    await fc.assert(property, { numRuns: 100 });
  });

  it('rejects waiting and later calls once closed, and leaves frames that it gave intact', async () => {
    const video = await openVideo(media('plain.mp4'));
    const given = await video.frameAt(1);
    const waiting = video.frameAt(2);
    video.close();
    video.close();
    await expectCode(waiting, 'closed');
    await expectCode(video.frameAt(1), 'closed');
    expect(await numberOf(given)).to.equal(30);
  });
});

describe('opening', () => {
  const refusals = [
    ['empty.mp4', 'empty-file', /empty/],
    ['cut-in-index.mp4', 'cut-off', /whole file/],
    ['cut-before-index.mp4', 'cut-off', /whole file/],
    ['sound-only.mp4', 'no-picture', /no moving picture/],
    ['mpeg4.mp4', 'unsupported-codec', /MPEG-4 Part 2.*Convert it first/],
    ['prores.mov', 'unsupported-codec', /ProRes.*Convert it first/],
    ['other.avi', 'unsupported-container', /AVI.*Convert it first/],
    ['other.ts', 'unsupported-container', /transport stream.*Convert it first/],
    ['page.mp4', 'unsupported-container', /web page/],
  ];
  for (const [name, code, message] of refusals) {
    it(`refuses ${name} with ${code}`, async () => {
      await expectCode(openVideo(media(name)), code, message);
      await expectCode(openVideo(await mediaBlob(name)), code, message);
    });
  }

  it('decodes HEVC where the browser does, and names it where not', async () => {
    const { supported } = await VideoDecoder.isConfigSupported({ codec: 'hvc1.1.6.L93.B0' });
    const opening = openVideo(media('hevc.mp4'));
    if (supported) expect(await numberOf(keep(await opening).frameAt(1))).to.equal(30);
    else await expectCode(opening, 'unsupported-codec', /HEVC/);
  });

  it('refuses what is neither a URL nor a Blob', async () => {
    for (const source of [undefined, '', 7, {}])
      await expectCode(openVideo(source), 'bad-argument');
  });

  it("stops with the signal's reason", async () => {
    const stop = new AbortController();
    const opening = openVideo(media('plain.mp4'), {
      signal: stop.signal,
      fetch: () => new Promise(() => {}),
    });
    stop.abort();
    expect(await rejectionOf(opening)).to.equal(stop.signal.reason);
  });
});

describe('damage fails only the frames that depend on it', () => {
  // Frame 38 is the second P-frame of the GOP 30 to 44. The B-frames from 35 on refer to it.
  const cases = {
    'zeroed-frame.mp4': [35, 44],
    'garbled-frame.mp4': [35, 44],
    'garbled-b-frame.mp4': [35, 35],
    'zeroed-keyframe.mp4': [30, 44],
  };
  for (const [name, [first, last]] of Object.entries(cases)) {
    for (const [order, frames] of Object.entries({
      forwards: upTo(60),
      backwards: upTo(60).reverse(),
    })) {
      it(`in ${name}, ${order}`, async () => {
        const video = keep(await openVideo(media(name)));
        const results = [];
        for (const n of frames)
          results.push(await numberOf(video.frameAt(n / 30)).catch((e) => e.code));
        expect(results).to.eql(frames.map((n) => (n >= first && n <= last ? 'damaged' : n)));
      });
    }
  }
});
