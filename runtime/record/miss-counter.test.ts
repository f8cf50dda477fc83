import { expect } from 'chai';
import { upTo } from '../../test/support/checks.js';
import { MissCounter } from './miss-counter.js';

describe('missed frames', () => {
  function count(isMissed, frames = 600) {
    const misses = new MissCounter(60);
    const rates = upTo(frames).flatMap((n) => misses.note(n, isMissed(n)) ?? []);
    return [rates, misses.manyIn(frames)];
  }

  it('warn once, with the rate, from more than a tenth in 2 s', () => {
    expect(count((n) => n % 10 === 0)).to.eql([[], true]);
    expect(count((n) => n >= 240 && n % 3 === 0)).to.eql([[40], true]);
  });

  it('do not count in the first second, or below a twentieth', () => {
    expect(count((n) => n < 60 || n % 20 === 0)).to.eql([[], false]);
  });
});
