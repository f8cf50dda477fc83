import { expect } from 'chai';
import { fc, upTo } from '../../test/support/checks.js';
import { datedName, safeFileName } from '../../core/file-name.js';
import { MissCounter } from './miss-counter.js';
import { FrameNumberer } from './frame-numberer.js';
import { RESOLUTIONS, takeSize } from '../capture/take-size.js';

describe("a take's size", () => {
  it("has the picture's shape", () => {
    const sizeOf = (width, height, resolution) =>
      Object.values(takeSize({ width, height }, resolution));
    expect(sizeOf(640, 360, '4k')).to.eql([3840, 2160]);
    expect(sizeOf(800, 600, '1080p')).to.eql([1440, 1080]);
    expect(sizeOf(1080, 1920, '720p')).to.eql([404, 720]);
    expect(sizeOf(3440, 1440, '4k')).to.eql([3840, 1606]);
    expect(sizeOf(641, 361, 'source')).to.eql([640, 360]);
  });

  it('is even and within what encoders take', () => {
    const side = fc.integer({ min: 1, max: 9000 });
    fc.assert(
      fc.property(side, side, fc.constantFrom(...RESOLUTIONS), (w, h, resolution) => {
        const { width, height } = takeSize({ width: w, height: h }, resolution);
        expect(width).to.be.within(16, 3840);
        expect(height).to.be.within(16, 2160);
        expect((width % 2) + (height % 2)).to.equal(0);
      }),
    );
  });
});

describe("a take's name", () => {
  it('has the local date and time', () => {
    expect(datedName('Recording', new Date(2026, 2, 1, 14, 5, 9))).to.equal(
      'Recording 2026-03-01 14.05.09',
    );
  });

  it('keeps what is harmless', () => {
    expect(['Größe 2 🎬.MP4', 'a/b', 'NUL', '..', 'x\u202e3pm'].map(safeFileName)).to.eql([
      'Größe 2 🎬',
      'a-b',
      'NUL_',
      '',
      'x 3pm',
    ]);
  });

  it('is one that any file system takes', () => {
    fc.assert(
      fc.property(
        fc.string({
          unit: fc.oneof(fc.constantFrom(...'./\\: \n'), fc.string({ unit: 'binary' })),
          size: 'medium',
        }),
        (text) => {
          const name = safeFileName(text);
          expect(name).not.to.match(/[<>:"/\\|?*\p{Cc}]|^[ .]|[ .]$/u);
          expect(new Blob([name]).size).to.be.at.most(201);
        },
      ),
    );
  });
});

describe('the pacer', () => {
  function pace(fps, times) {
    const gaps = { idle: [], missed: [] };
    const pacer = new FrameNumberer(fps, {
      idle: (n) => gaps.idle.push(n),
      missed: (n) => gaps.missed.push(n),
    });
    pacer.run(times[0]);
    const placed = times.map((time) => (pacer.advance(time, 0.03), pacer.place(time)));
    return { pacer, placed, ...gaps };
  }

  it('makes 2 s of 120 pictures at 60 fps', () => {
    const { pacer, placed } = pace(
      60,
      upTo(120).map((n) => 5 + n / 60),
    );
    pacer.hold(5 + 119.2 / 60);
    expect([placed, pacer.length]).to.eql([upTo(120), 120]);
  });

  it('fills every frame from any screen that is fast enough, with a picture that is near its time', () => {
    const jitters = fc.array(fc.double({ min: 0, max: 0.002, noNaN: true }), {
      minLength: 200,
      maxLength: 200,
    });
    fc.assert(
      fc.property(
        fc.constantFrom(30, 60),
        fc.constantFrom(60, 75, 90, 120, 144, 165),
        jitters,
        (fps, hertz, late) => {
          const times = late.map((by, n) => n / hertz + by);
          const { placed, missed, idle } = pace(fps, times);
          expect([...missed, ...idle]).to.eql([]);
          placed.forEach(
            (index, n) =>
              index === undefined ||
              expect(index).to.be.closeTo((times[n] - times[0]) * fps, 0.651),
          );
        },
      ),
    );
  });

  it('tells a busy page from a source that draws nothing', () => {
    const { pacer, missed, idle } = pace(60, [0, 1 / 60, 4 / 60]);
    for (const n of [5, 6]) pacer.advance(n / 60, 0.03);
    expect([pacer.place(7 / 60), missed, idle]).to.eql([7, [2, 3], [5, 6]]);
  });
});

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
