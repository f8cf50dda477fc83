import { expect } from 'chai';
import { fc, upTo } from '../../test/support/checks.js';
import { readSps } from '../read/bitstream/h264-sps.js';
import { candidatesFor } from './picture/candidates.js';
import { spsWithColour } from './picture/h264-colour.js';
import { CpuConverter } from './picture/cpu-converter.js';
import { bitrateFor } from './plan.js';
import { Resampler } from './audio/resampler.js';
import { AudioAligner } from './audio/audio-aligner.js';

describe('the encoder', () => {
  it('gets the level and the bitrate for its size', () => {
    const chosen = [
      [1280, 720, 30],
      [1280, 720, 60],
      [1920, 1080, 30],
      [1920, 1080, 60],
      [3840, 2160, 30],
      [3840, 2160, 60],
    ].map(([width, height, fps]) => {
      const bitrate = bitrateFor({ width, height }, fps);
      const [{ config }] = candidatesFor({ width, height, fps, bitrate });
      return [parseInt(config.codec.slice(-2), 16), Math.round(bitrate / 1e6)];
    });
    expect(chosen).to.eql([
      [31, 3],
      [32, 4],
      [40, 7],
      [42, 10],
      [51, 26],
      [52, 40],
    ]);
  });
});

describe('conversion to I420', () => {
  const [width, height] = [10, 4];
  const inWasm = new CpuConverter({ width, height });
  const { Instance } = WebAssembly;
  WebAssembly.Instance = undefined;
  const inScript = new CpuConverter({ width, height });
  WebAssembly.Instance = Instance;

  /** BT.709's equations, for RGB pixels. */
  function exactPlanes(bytes) {
    const yuv = upTo(width * height).map((at) => {
      const [r, g, b] = bytes.subarray(at * 4);
      const y = 0.2126 * r + 0.7152 * g + 0.0722 * b;
      return [
        16 + (219 / 255) * y,
        128 + ((224 / 255) * (b - y)) / 1.8556,
        128 + ((224 / 255) * (r - y)) / 1.5748,
      ];
    });
    const corners = upTo(width * height).filter(
      (at) => at % 2 === 0 && Math.floor(at / width) % 2 === 0,
    );
    const chroma = (plane) =>
      corners.map((at) =>
        [0, 1, width, width + 1].reduce((sum, step) => sum + yuv[at + step][plane] / 4, 0),
      );
    return [...yuv.map(([y]) => y), ...chroma(1), ...chroma(2)];
  }

  for (const [name, converter] of Object.entries({ inWasm, inScript })) {
    it(`follows BT.709 to half a level in luma and one in chroma, ${name}`, () =>
      fc.assert(
        fc.asyncProperty(
          fc.uint8Array({ minLength: 160, maxLength: 160 }),
          fc.boolean(),
          async (rgb, swapped) => {
            const bytes = swapped ? rgb.map((_, i) => rgb[i % 2 ? i : i ^ 2]) : rgb;
            const source = new VideoFrame(bytes, {
              format: swapped ? 'BGRX' : 'RGBX',
              codedWidth: width,
              codedHeight: height,
              timestamp: 0,
            });
            const [frame, planes] = [await converter.convert(source), new Uint8Array(60)];
            await frame.copyTo(planes);
            for (const each of [source, frame]) each.close();
            exactPlanes(rgb).forEach((value, i) =>
              expect(planes[i]).to.be.closeTo(value, i < width * height ? 0.52 : 1),
            );
          },
        ),
      ));
  }
});

describe("an SPS's colour", () => {
  const bytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));

  // Written by ffmpeg: as x264 makes it, and after its h264_metadata filter has set the colour.
  it('is set as ffmpeg sets it', () => {
    const [plain, tagged] = [
      '6764000cacd941419f9fff000700051000000300100000030320f1429960',
      '6764000cacd941419f9fff000700056a020202800000030080000019078a14cb',
    ].map(bytes);
    expect(spsWithColour(plain)).to.eql(tagged);
    expect(spsWithColour(tagged)).to.eql(tagged);
    expect(readSps(spsWithColour(plain)).pixelAspect).to.equal(7 / 5);
  });

  it('is added where there is no usability information', () => {
    expect([...spsWithColour(bytes('6742c01eda0507e4'))]).to.eql([
      ...bytes('6742c01eda0507e9a808080810'),
    ]);
  });
});

describe('live sound', () => {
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
