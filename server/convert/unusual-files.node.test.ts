import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { attempt, converted, made, skip } from '../../test/support/conversion.js';
import { ffmpeg } from '../../test/support/ffmpeg.mjs';
import {
  assertNear,
  clicksIn,
  numbersIn,
  pictureIn,
  quadrantsIn,
} from '../../test/support/inspect.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { QUADRANTS, RED } from '../../test/support/pictures.js';
import { SOAK } from '../../test/support/soak.js';

const from = (first, count) => Array.from({ length: count }, (_, n) => first + n);
const convertedFrom = async (name) => converted(await mediaPath(name));
const WITH_GAP = [...from(0, 24), ...Array(15).fill(23), ...from(36, 24)];

/** The numbers in eight or twenty bars along the top of a picture that is fitted into the middle. */
async function numbersBetween(path, left, width, bars) {
  const row =
    await ffmpeg`-i ${path} -an -vf ${`crop=${width}:2:${left}:4,format=gray,scale=${bars}:1:flags=neighbor`} -f rawvideo -`;
  return from(0, row.length / bars).map((n) =>
    row
      .subarray(n * bars, (n + 1) * bars)
      .reduce((sum, bar, bit) => sum + (bar > 128) * 2 ** bit, 0),
  );
}

describe('converting a file that is written unusually', () => {
  const numbers = {
    'edits-with-gap.mp4': WITH_GAP,
    'no-offsets.mp4': from(0, 90),
    ...(SOAK && {
      'no-restriction.mkv': from(0, 90),
      'start-codes.mp4': from(0, 90),
      'joined.mp4': from(0, 90),
      'two-edits.mp4': [...from(60, 15), ...from(20, 15)],
    }),
  };
  for (const [name, expected] of Object.entries(numbers)) {
    it(`gives each frame of ${name} at its time`, async () => {
      const { target, info } = await convertedFrom(name);
      assert.deepEqual([await numbersIn(target), info.warning], [expected, undefined]);
    });
  }

  if (SOAK)
    it('fits pictures of another shape in, and loses none at the change', async () => {
      const { target } = await convertedFrom('joined-upright.mp4');
      assert.deepEqual((await numbersIn(target)).slice(0, 45), from(0, 45));
      assert.deepEqual((await numbersBetween(target, 100, 120, 20)).slice(45), from(45, 45));
      assertNear((await pictureIn(target, 60))(40, 90), [0, 0, 0, 255], 1);
    });

  for (const name of SOAK ? ['cropped.mov', 'cropped.mkv'] : ['cropped.mov']) {
    it(`applies the crop of ${name}`, async () => {
      const { target, info } = await convertedFrom(name);
      assert.deepEqual([info.width, info.height], [160, 120]);
      assertNear(await quadrantsIn(target), Array(4).fill(RED), 3);
    });
  }

  if (!SOAK) return;
  for (const [name, codec] of Object.entries({ 'a.mxf': 'mpeg2video', 'a.mkv': 'copy' })) {
    it(`converts ${name} with a timecode`, async () => {
      const film = await mediaPath('plain.mp4');
      const source = await made(
        name,
        (path) => ffmpeg`-i ${film} -c:v ${codec} -timecode 01:00:00:00 ${path}`,
      );
      assert.deepEqual(await numbersIn((await converted(source)).target), from(0, 90));
    });
  }

  it('gives a GIF of one picture one frame', async () => {
    const source = await made(
      'a.gif',
      (path) => ffmpeg`-f lavfi -i color=red:r=10 -frames:v 1 ${path}`,
    );
    const { info } = await converted(source);
    assert.deepEqual([info.frameRate, info.duration], [10, 0.1]);
  });

  it('ignores a turn that only one frame asks for, as Chrome does', async () => {
    const { target } = await convertedFrom('turn-on-first-frame.mp4');
    for (const frame of [0, 1]) assertNear(await quadrantsIn(target, frame), QUADRANTS, 3);
  });

  it('does not copy a file whose size changes, though all else conforms', async () => {
    const parts = await Promise.all(['first-part.mp4', 'upright-part.mp4'].map(convertedFrom));
    const list = await made('list', (path) =>
      writeFileSync(path, parts.map(({ target }) => `file '${target}'\n`).join('')),
    );
    const source = await made(
      'a.mp4',
      (path) => ffmpeg`-f concat -safe 0 -i ${list} -c copy ${path}`,
    );
    assert.equal((await attempt(source)).info.copied, false);
  });
});

if (SOAK)
  describe('converting reported files', { skip }, () => {
    const numbers = {
      'no-restriction-deepens.mkv': from(0, 60),
      'no-restriction-count-by-one.mp4': from(0, 60),
      'no-ctts.mp4': from(0, 60),
      'edits-gap.mp4': WITH_GAP,
      'centre-aac-7.1.mp4': from(0, 60),
      'camera-422-10bit-pcm.mov': from(0, 60),
    };
    for (const [name, expected] of Object.entries(numbers)) {
      it(`${name} has each frame and its beeps at their times`, async () => {
        const { target, info } = await convertedFrom(`reported/${name}`);
        assert.deepEqual(
          [await numbersBetween(target, 0, 160, 8), info.warning],
          [expected, undefined],
        );
        // ffmpeg edits audio by whole packets.
        if (name.startsWith('edits')) assertNear(await clicksIn(target), [0.5, 1.6], 0.011);
        else if (!name.startsWith('centre')) assertNear(await clicksIn(target), [0.5, 1.5], 0.003);
      });
    }

    it('joined-other-size.mp4 has the frame before its change of size', async () => {
      const { target } = await convertedFrom('reported/joined-other-size.mp4');
      assert.deepEqual((await numbersBetween(target, 0, 160, 8)).slice(0, 30), from(0, 30));
    });

    const sizes = {
      'crop.mov': [96, 48],
      'p3.mp4': [128, 96],
      'sei90.mp4': [128, 96],
      'ycgco.mp4': [128, 96],
    };
    for (const [name, size] of Object.entries(sizes)) {
      it(`${name} is ${size.join('×')}, and its first two frames are alike`, async () => {
        const { target, info } = await convertedFrom(`reported/${name}`);
        assert.deepEqual([info.width, info.height], size);
        assertNear(await quadrantsIn(target, 0), await quadrantsIn(target, 1), 3);
      });
    }
  });
