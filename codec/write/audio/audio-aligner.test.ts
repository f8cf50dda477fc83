import { expect } from 'chai';
import { upTo } from '../../../test/support/checks.js';
import { AudioAligner } from './audio-aligner.js';

describe('live audio', () => {
  const RATE = 8000;

  /** Ten minutes of a mixer that clicks at each of the page's whole seconds. Gives the take's clicks and length. */
  function recordClicks({ drift = 0, stalls = [], pauses = [], late = 0, seconds = 600 }) {
    const clicks = [];
    let length = 0;
    const write = ([left]) => {
      const at = left.findIndex((value) => value > 0.3);
      if (at >= 0 && !((length + at) / RATE - clicks.at(-1) < 0.1))
        clicks.push((length + at) / RATE);
      length += left.length;
    };
    const gaps = [];
    const aligner = new AudioAligner(RATE, write, (gap) => gaps.push(gap));
    const events = [[0.5, () => aligner.run(0.5, 0)]];
    let skipped = 0.5;
    for (const [from, to] of pauses) {
      const at = from - skipped;
      events.push([from, () => aligner.hold(at)], [to, () => aligner.run(to, at)]);
      skipped += to - from;
    }
    for (let n = 0, time = 0; time < seconds; n++, time += 0.02 * (1 + drift)) {
      while (events[0]?.[0] <= time) events.shift()[1]();
      const stalled = stalls.some(([from, to]) => time >= from && time < to);
      aligner.advance(time + (time > 1 ? late : 0), stalled);
      if (stalled) continue;
      const samples = new Float32Array(160).fill(1, Math.round((Math.ceil(time) - time) * RATE));
      aligner.add(time + ((n * 7) % 5) * 0.004, [samples, samples]);
    }
    aligner.hold(seconds - skipped);
    aligner.advance(Infinity, true);
    const lost = gaps.reduce((sum, { duration }) => sum + duration, 0);
    return { clicks, lost, seconds: length / RATE };
  }

  for (const drift of [-3e-4, 3e-4]) {
    it(`stays in step for ten minutes with a sound card ${drift * 1e6} ppm out`, () => {
      const { clicks, seconds } = recordClicks({ drift });
      expect([clicks.length > 590, seconds]).to.eql([true, 599.5]);
      for (const click of clicks) expect(click % 1).to.be.closeTo(0.5, 0.004);
    });
  }

  it('is whole when it is read seconds late', () => {
    const { clicks, lost } = recordClicks({ drift: 1e-4, seconds: 10.5, late: 5 });
    expect(clicks.map((time) => Math.round(time * 10) / 10)).to.eql(upTo(10).map((n) => n + 0.5));
    expect(lost).to.be.below(0.05);
  });

  it('leaves pauses out and fills stalls with silence', () => {
    const { clicks, seconds, lost } = recordClicks({
      drift: 1e-4,
      seconds: 12.5,
      pauses: [[2.25, 4.5]],
      stalls: [[6.2, 9.4]],
    });
    expect(seconds).to.equal(9.75);
    expect(lost).to.be.closeTo(3.2, 0.05);
    expect(clicks.map((time) => Math.round(time * 100) / 100)).to.eql([
      0.5,
      1.5,
      ...[5, 6, 10, 11, 12].map((time) => time - 2.75),
    ]);
  });
});
