import { expect } from 'chai';
import { fc } from '../../test/support/checks.js';
import { cameraOnPath } from './camera-path.js';

describe('a camera on a path', () => {
  const target = [0, 0, 0];

  it('passes through its keys without a jolt, however they are spaced', async () => {
    const key = fc.record({
      gap: fc.integer({ min: 1, max: 5 }),
      x: fc.integer({ min: -9, max: 9 }),
    });
    await fc.assert(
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
});
