import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import * as fc from 'fast-check';
import { attempt, converted, near } from '../../test/support/conversion.js';
import { args, ffmpeg, ffprobe } from '../../test/support/ffmpeg.mjs';
import { newFolder } from '../../test/support/folders.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { damagedSpans } from './damage.js';

const small = args`-f lavfi -i testsrc2=s=96x54:r=30:d=10 -f lavfi -i sine=d=10 -g 15 -c:v libx264 -c:a aac`;

async function made(name, ...options) {
  const path = `${newFolder()}/${name}`;
  await ffmpeg`${options.flat()} ${path}`;
  return path;
}

function changed(path, change) {
  const copy = `${newFolder()}/changed`;
  writeFileSync(copy, change(readFileSync(path)));
  return copy;
}
const cut = (bytes) => bytes.subarray(0, bytes.length * 0.4);
const holed = (bytes) => bytes.fill(0, bytes.length >> 1, Math.round(bytes.length * 0.6));

describe('a source that is not whole', () => {
  for (const [name, options] of Object.entries({
    'a.mp4': args`-movflags +faststart`,
    'a.mkv': [],
  })) {
    it(`keeps what there is of ${name}, and says what is missing`, async () => {
      const path = await made(name, small, options);
      const { warning, duration } = (await converted(changed(path, cut))).info;
      near(duration, 3.8, 0.6, 'the length');
      assert.match(warning, new RegExp(`cut off.*only ${Number(duration.toFixed(1))} s of 10 s`));
      const [, from, to] = /from (\S+) s to (\S+) s/.exec(
        (await attempt(changed(path, holed))).info.warning,
      );
      assert.ok(from > 4 && from < 5.3 && to > 5.6 && to < 8, `${from} to ${to}`);
    });
  }

  it('says where a file that states no length ends', async () => {
    const path = await made('a.mp4', small, args`-movflags frag_keyframe+empty_moov`);
    assert.match(
      (await attempt(changed(path, cut))).info.warning,
      /^The file is cut off or damaged after [34]/,
    );
  });

  it('is encoded, not copied, if it is in the one format', async () => {
    const { target } = await attempt(await mediaPath('plain.mp4'));
    const { info, target: mended } = await converted(changed(target, holed));
    assert.deepEqual([info.copied, /damaged or missing from 1/.test(info.warning)], [false, true]);
    await ffmpeg`-xerror -i ${mended} -f null -`;
  });

  it('is not a broadcast that was joined between two keyframes', async () => {
    const path = changed(await mediaPath('other.ts'), (bytes) => bytes.subarray(188 * 40));
    assert.equal((await attempt(path)).info.warning, undefined);
  });

  it('is known by its header when it ends cleanly between two packets', async () => {
    const path = await made('a.avi', small);
    const { packets } = await ffprobe`-show_entries packet=pos,size ${path}`;
    const { pos, size } = packets[Math.round(packets.length * 0.4)];
    const short = changed(path, (bytes) => bytes.subarray(0, Number(pos) + Number(size)));
    assert.match((await attempt(short)).info.warning, /only [34].* of 10 s/);
  });

  it('is not two broadcasts end to end', async () => {
    const path = changed(await made('a.ts', small, ['-t', '2']), (bytes) =>
      Buffer.concat([bytes, bytes]),
    );
    assert.equal((await attempt(path)).info.warning, undefined);
  });

  it('has exactly its undecoded frames in its damaged spans', async () => {
    const losses = fc.uniqueArray(fc.nat(99), { maxLength: 60 });
    const property = fc.property(losses, fc.constantFrom(24, 30, 60), (lost, rate) => {
      const packets = Array.from({ length: 100 }, (_, n) => ({ time: 5 + n / rate, key: n === 0 }));
      const spans = damagedSpans(
        packets,
        packets.filter((_, n) => !lost.includes(n)),
      );
      const isIn = ({ time }) => spans.some(([from, to]) => time > from - 1e-4 && time < to - 1e-4);
      assert.deepEqual(
        packets.map(isIn),
        packets.map((_, n) => lost.includes(n)),
      );
    });
    await fc.assert(property, { seed: 20270101, numRuns: 200 });
  });
});
