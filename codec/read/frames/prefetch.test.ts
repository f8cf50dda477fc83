import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { AT_REST, planFor, prefetchStart, patternAfter } from './prefetch.js';

const video = { frameCount: 300, keyFrames: Uint32Array.from(upTo(20), (n) => n * 15) };
const planAfter = (frames, room = 80) => planFor(frames.reduce(patternAfter, AT_REST), video, room);

describe('prefetching', () => {
  it('prepares nothing after a jump', () => {
    expect(planAfter([10, 200])).to.eql({
      need: [200],
      ahead: [],
      copy: false,
      forwards: false,
      playing: false,
    });
  });

  it('prepares two frames going forwards, and none past the end', () => {
    expect(planAfter([10, 11])).to.eql({
      need: [11],
      ahead: [12, 13],
      copy: false,
      forwards: true,
      playing: true,
    });
    expect(planAfter([297, 298]).ahead).to.eql([299]);
  });

  it('prepares the rest of the GOP and the one before going backwards', () => {
    expect(planAfter([48, 47]).ahead).to.eql(upTo(17).map((n) => 46 - n));
  });

  it('reaches back within its room, and restarts the decoder seldom', async () => {
    const gaps = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 });
    await fc.assert(
      fc.property(gaps, fc.integer({ min: 2, max: 200 }), (lengths, room) => {
        let end = 0;
        const keyFrames = Uint32Array.from(lengths, (length) => (end += length) - length);
        const reaches = upTo(end).map((frame) => prefetchStart(keyFrames, frame, room));
        expect(reaches.every((reach, frame) => reach <= frame && frame - reach < room)).to.equal(
          true,
        );
        expect(new Set(reaches).size).to.be.at.most(lengths.length + end / Math.floor(room / 2));
      }),
    );
  });
});
