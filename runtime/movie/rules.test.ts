import { expect } from 'chai';
import { expectCode, fc, upTo } from '../../test/support/checks.js';
import { cameraOnPath } from './camera-path.js';
import { planMovie } from './plan.js';
import { cameraInShots, cutsOf } from './shots.js';
import { jittersFor, shutterIntervalOf, timeIn } from './shutter.js';

const canvas = { width: 640, height: 360 };
const rounded = (numbers) => numbers.map((value) => Math.round(value * 1e6) / 1e6 + 0);

describe("a movie's plan", () => {
  it('has exact rates, and whole frames counted from time 0', () => {
    expect(planMovie({ canvas }, { duration: 8 })).to.include({
      ...canvas,
      fps: 24,
      frames: 192,
      samples: 8,
      shutter: 0,
    });
    expect(planMovie({ canvas }, { fps: 29.97, start: 10, end: 20, resolution: '4k' })).to.include({
      fps: 30000 / 1001,
      firstFrame: 300,
      frames: 299,
      width: 3840,
    });
    expect(
      planMovie({ canvas, duration: 1 }, { fps: 23.98, shutter: 1, shutterSamples: 2 }),
    ).to.include({ fps: 24000 / 1001, samples: 16 });
  });

  it('refuses what makes no sense', async () => {
    const bad = [
      { fps: 121 },
      { fps: '24' },
      { width: 100 },
      { width: 4000, height: 100 },
      { end: 2 },
      { duration: 0 },
      { samples: 1.5 },
      { shutter: 180 },
      { start: -1 },
      { resolution: 'constructor' },
    ];
    for (const options of bad)
      await expectCode(() => planMovie({ canvas }, { duration: 1, ...options }), 'bad-argument');
  });
});

describe('a shutter', () => {
  it('is centred on the frame, or opens or closes there', () => {
    const times = (shutterPhase) =>
      upTo(2).map((sample) =>
        timeIn(shutterIntervalOf(10, { fps: 10, shutter: 0.4, shutterPhase }, []), sample, 2),
      );
    expect(rounded(['centred', 'opening', 'closing'].flatMap(times))).to.eql([
      0.99, 1.01, 1.01, 1.03, 0.97, 0.99,
    ]);
  });

  it('never straddles a cut, or time 0', () => {
    const cuts = fc
      .array(fc.nat(2000), { maxLength: 30 })
      .map((all) => all.sort((a, b) => a - b).map((ms) => ms / 1000));
    const plans = fc.record({
      fps: fc.constantFrom(1, 24, 30000 / 1001),
      shutter: fc.constantFrom(0, 0.5, 1),
      shutterPhase: fc.constantFrom('centred', 'opening', 'closing'),
    });
    fc.assert(
      fc.property(fc.nat(50), plans, cuts, (frame, plan, cuts) => {
        const opening = shutterIntervalOf(frame, plan, cuts);
        const times = [opening.time, ...upTo(4).map((sample) => timeIn(opening, sample, 4))];
        for (const time of times)
          expect([time >= 0, cuts.filter((cut) => cut <= time).length]).to.eql([
            true,
            opening.shot,
          ]);
      }),
    );
  });

  it('has distinct jitters that do not shift the picture', () => {
    for (const count of [1, 2, 3, 8, 100]) {
      const jitters = jittersFor(count);
      expect(new Set(jitters.map(String)).size).to.equal(count);
      for (const axis of ['x', 'y']) {
        expect(jitters.reduce((sum, jitter) => sum + jitter[axis], 0) / count).to.be.closeTo(
          0,
          0.001,
        );
        for (const jitter of jitters) expect(jitter[axis]).to.be.within(-0.5, 0.5);
      }
    }
  });
});

describe('a camera', () => {
  const target = [0, 0, 0];

  it('passes through its keys without a jolt, however they are spaced', () => {
    const key = fc.record({
      gap: fc.integer({ min: 1, max: 5 }),
      x: fc.integer({ min: -9, max: 9 }),
    });
    fc.assert(
      fc.property(fc.array(key, { minLength: 3 }), (steps) => {
        let at = 0;
        const keys = steps.map(({ gap, x }) => ({
          at: (at += gap),
          eye: [x, 1, 2],
          target,
          fov: 40 + x,
        }));
        const xAt = (time) => cameraOnPath(keys, time).eye[0];
        for (const { at, eye, fov } of keys)
          expect(cameraOnPath(keys, at)).to.eql({ eye, target, fov, roll: 0 });
        for (const { at } of keys.slice(1, -1))
          expect((xAt(at + 1e-5) - xAt(at)) * 1e5).to.be.closeTo(
            (xAt(at) - xAt(at - 1e-5)) * 1e5,
            0.01,
          );
        expect([xAt(-9), xAt(at + 9)]).to.eql([steps[0].x, steps.at(-1).x]);
      }),
    );
  });

  it('follows the Catmull-Rom spline, and its eases', () => {
    const keys = [0, 1, 4, 9].map((x, at) => ({ at, eye: [x, 0, 0], target }));
    expect(cameraOnPath(keys, 1.5).eye[0]).to.equal((-0 + 9 * 1 + 9 * 4 - 9) / 16);
    expect(cameraOnPath([{ ...keys[0], ease: 'ease-in' }, keys[1]], 0.5).eye[0]).to.equal(0.25);
  });

  it('makes each kind of shot, which starts with a cut', () => {
    const view = { eye: [0, 0, 10], target };
    const halfway = [
      [{ kind: 'static' }, [0, 0, 10, 0, 0, 0]],
      [{ kind: 'orbit', angle: 180 }, [10, 0, 0, 0, 0, 0]],
      [{ kind: 'pan', angle: 180 }, [0, 0, 10, -10, 0, 10]],
      [{ kind: 'dolly', distance: 4 }, [0, 0, 8, 0, 0, 0]],
      [{ kind: 'crane', distance: 4, ease: 'ease-in' }, [0, 1, 10, 0, 0, 0]],
      [{ kind: 'track', by: [2, 0, 0] }, [1, 0, 10, 1, 0, 0]],
      [{ kind: 'flyover', from: target, to: [8, 0, 0], height: 3 }, [4, 3, 0, 10, 0, 0]],
      [
        {
          kind: 'path',
          keys: [
            { at: 0, ...view },
            { at: 2, eye: [0, 2, 10], target },
          ],
        },
        [0, 1, 10, 0, 0, 0],
      ],
    ];
    const shots = halfway.map(([move]) => ({ ...view, ...move, duration: 2 }));
    expect(cutsOf(shots)).to.eql([2, 4, 6, 8, 10, 12, 14]);
    halfway.forEach(([{ kind }, expected], i) => {
      const { eye, target } = cameraInShots(shots, 2 * i + 1);
      expect(rounded([...eye, ...target]), kind).to.eql(expected);
    });
  });
});
