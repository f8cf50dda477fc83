import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { Resampler } from './resampler.js';

describe('resampling', () => {
  const rates = fc.constantFrom(8000, 16_000, 22_050, 24_000, 44_100, 88_200, 96_000, 192_000);
  const sine = (frequency, rate, length) =>
    Float32Array.from(upTo(length), (i) => Math.sin((2 * Math.PI * frequency * i) / rate));

  /** The left channel at 48 kHz, of input that comes in pieces which end at the `cuts`. */
  function resampled(samples, rate, cuts = []) {
    const resampler = new Resampler(rate, 48_000);
    const ends = [0, ...cuts.toSorted((a, b) => a - b), samples.length];
    const pieces = ends.slice(1).map((end, i) => samples.subarray(ends[i], end));
    const output = [...pieces.map((piece) => resampler.push([piece, piece])), resampler.flush()];
    return output.flatMap(([left]) => [...left]);
  }

  it('keeps the length, level and phase of a tone, however the input is cut up', () =>
    fc.assert(
      fc.property(
        rates,
        fc.integer({ min: 1, max: 35 }),
        fc.array(fc.nat(2000), { maxLength: 8 }),
        (rate, percent, cuts) => {
          const frequency = (Math.min(rate, 48_000) * percent) / 100;
          const output = resampled(sine(frequency, rate, 2000), rate, cuts);
          expect(output.length).to.equal(Math.ceil((2000 * 48_000) / rate));
          const exact = sine(frequency, 48_000, output.length);
          const errors = output.map((value, i) => Math.abs(value - exact[i])).slice(200, -200);
          expect(Math.max(...errors)).to.be.below(0.001);
        },
      ),
      { numRuns: 60 },
    ));

  it('removes what the new rate cannot hold', () => {
    const output = resampled(sine(26_000, 96_000, 4000), 96_000).slice(200, -200);
    expect(Math.max(...output.map(Math.abs))).to.be.below(0.001);
  });
});
