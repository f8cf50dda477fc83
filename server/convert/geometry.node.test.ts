import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { fc } from '../../test/support/checks.js';
import { outputSize } from './geometry.js';

describe('the size', () => {
  it('is even, under the ceiling, never larger, and keeps its shape', async () => {
    const side = fc.integer({ min: 16, max: 9000 });
    await fc.assert(
      fc.property(side, side, (w, h) => {
        const { width, height } = outputSize({ width: w, height: h });
        assert.ok(width % 2 === 0 && height % 2 === 0 && width <= w && height <= h);
        assert.ok(Math.max(width, height) <= 3840 && Math.min(width, height) <= 2160);
        assert.ok(Math.abs(width * h - height * w) <= 2 * (w + h));
      }),
    );
  });
});
