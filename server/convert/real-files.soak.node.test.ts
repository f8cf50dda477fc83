import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { attempt, converted, indexOf, near, skip } from '../../test/support/conversion.js';
import { mediaPath } from '../../test/support/media.mjs';

describe('real files', { skip }, async () => {
  for (const { file, expect } of await indexOf('shared')) {
    it(`${file} ${expect.ok ? 'converts as expected' : 'is refused'}`, async () => {
      const source = await mediaPath(`shared/${file}`);
      if (!expect.ok) return assert.rejects(attempt(source), { code: 'no-picture' });
      const { info } = await converted(source);
      const scale = Math.min(1, 3840 / Math.max(expect.width, expect.height));
      near(info.width, expect.width * scale, 1, 'the width');
      near(info.height, expect.height * scale, 1, 'the height');
      // That one's sound starts a second early, and the first picture is held for it.
      near(
        info.duration,
        file === 'edit-list-late-picture.mp4' ? 10 : expect.seconds,
        1 / expect.fps,
        'the length',
      );
      near(info.frameRate, expect.fps, 0.1, 'the rate');
      assert.deepEqual([info.hasAudio, info.warning], [expect.sound, undefined]);
    });
  }
});
