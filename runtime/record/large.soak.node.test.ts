/* global kit, stage */
import assert from 'node:assert/strict';
import { statSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { ffmpeg } from '../../test/support/ffmpeg.mjs';
import { framesIn, streamsIn } from '../../test/support/inspect.mjs';
import { framewell, newFolder } from '../../test/support/server.mjs';
import { useStage } from '../../test/support/site.mjs';

describe('past 4 GB', () => {
  const run = useStage();

  it('a take is whole', async () => {
    const take = await run.faulty('pad=4000000', async () => {
      const { canvas, draw } = await stage.scene();
      const take = await kit.record(canvas, { realTime: false });
      for (let frame = 0; frame < 1100; frame++) await (draw(frame), take.capture());
      const video = await kit.openVideo((await take.stop()).file);
      (await video.frameAt(video.duration)).close();
      return stage.finish(take);
    });
    assert.ok(statSync(take.path).size > 2 ** 32);
    assert.deepEqual(
      (await framesIn(take.path)).map(({ number }) => number),
      [...Array(1100).keys()],
    );
  });

  it('a CineForm master is whole', async () => {
    const cwd = newFolder();
    const scene = `const noise = new Float32Array(3840 * 2160 * 4).map(Math.random);
      export default { canvas: new OffscreenCanvas(3840, 2160), data: true, draw: () => noise, sound() {} };`;
    writeFileSync(`${cwd}/noise.js`, scene);
    const child = framewell('render noise.js -o big.mkv --samples 1 --duration 6'.split(' '), {
      built: true,
      cwd,
    });
    assert.equal(await child.status, 0, child.text);
    assert.ok(statSync(`${cwd}/big.mkv`).size > 2 ** 32, `${statSync(`${cwd}/big.mkv`).size}`);
    assert.equal((await streamsIn(`${cwd}/big.mkv`)).duration, 6);
    const last = await ffmpeg`-xerror -ss 5.9 -i ${`${cwd}/big.mkv`} -an -f framecrc -`;
    assert.equal(String(last).match(/^0,/gm).length, 2);
  });
});
