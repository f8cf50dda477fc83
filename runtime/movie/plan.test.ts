import { expect } from 'chai';
import { expectCode } from '../../test/support/checks.js';
import { planMovie } from './plan.js';

const canvas = { width: 640, height: 360 };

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
