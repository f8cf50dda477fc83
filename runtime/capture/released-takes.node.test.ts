/* global kit, stage */
import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { assertNear, framesIn, toneIn } from '../../test/support/inspect.mjs';
import { useStage } from '../../test/support/site.mjs';

const FOLDER = 'test/fixtures/takes-0.1.0';

describe('takes that version 0.1.0 stored', () => {
  const run = useStage();

  it('are recovered whole, whether they were finished or interrupted', async () => {
    const files = globSync('*/*', { cwd: FOLDER }).map((path) => [
      ...path.split(/[\\/]/),
      [...readFileSync(`${FOLDER}/${path}`)],
    ]);
    const takes = await run(async (files) => {
      const root = await (
        await navigator.storage.getDirectory()
      ).getDirectoryHandle('framewell-takes', { create: true });
      for (const [id, name, bytes] of files) {
        const folder = await root.getDirectoryHandle(id, { create: true });
        const file = await folder.getFileHandle(name, { create: true });
        await new Blob([Uint8Array.from(bytes)]).stream().pipeTo(await file.createWritable());
      }
      await kit.listTakes();
      return Array.fromAsync(await kit.recoverTakes(), async ({ file, frames }) => ({
        name: file.name,
        frames,
        path: await stage.save(file),
      }));
    }, files);

    assert.deepEqual(
      takes.map(({ name }) => name),
      ['Finished.mp4', 'Interrupted.mp4'],
    );
    const [, , stored] = files.find(([, name]) => name === 'video.mp4');
    assert.deepEqual([...readFileSync(takes[0].path)], stored);
    for (const { path, frames } of takes) {
      const { seconds, frequency } = await toneIn(path);
      assertNear(
        [(await framesIn(path)).length, frames / 30, seconds, frequency / 1000],
        [frames, 0.6, 0.6, 1],
        0.1,
      );
    }
  });
});
