import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { framewell, newFolder, startServer } from '../test/support/server.mjs';
import { skip, useS3 } from '../test/support/services.mjs';
import { SOAK } from '../test/support/soak.js';

/** A data folder that version 0.1.0 wrote, and the folder of its converted video. */
function oldFolder() {
  const data = newFolder();
  cpSync('test/fixtures/data-folder-0.1.0', data, { recursive: true });
  const video = readdirSync(data, { recursive: true }).find((name) => name.endsWith('video.mp4'));
  return { data, folder: `${data}/${video.replace(/.video\.mp4$/, '')}` };
}

async function run(...args) {
  const child = framewell(args);
  return { status: await child.status, text: child.text };
}

async function served(test, place) {
  const server = await startServer(test, place);
  const { videos } = await server.json('');
  const reply = await server.call(`/${videos.find(({ state }) => state === 'ready').id}/video`);
  const bytes = Buffer.from(await reply.arrayBuffer());
  await server.close();
  return { videos, bytes, etag: reply.headers.get('ETag') };
}

describe('framewell upgrade', { concurrency: true }, () => {
  const s3 = SOAK && useS3();

  for (const kind of SOAK ? ['folder', 'bucket'] : ['folder']) {
    it(
      `adds a preview to a ${kind} of 0.1.0, and changes no sample`,
      { skip: kind === 'bucket' && skip },
      async (t) => {
        const { data } = oldFolder();
        const place = kind === 'folder' ? { data } : s3.newStore();
        const flags = Object.entries(place).flatMap(([name, value]) => [`--${name}`, value]);
        if (kind === 'bucket') await run('copy', '--data', data, ...flags);
        const before = await served(t, place);
        assert.match((await run('upgrade', ...flags)).text, /upgraded: 1\./);
        assert.match((await run('upgrade', ...flags)).text, /upgraded: 0\./);

        const after = await served(t, place);
        const [media, end] = [before.bytes.indexOf('mdat'), before.bytes.length];
        assert.deepEqual(after.bytes.subarray(media, end), before.bytes.subarray(media));
        assert.deepEqual(
          [after.bytes.toString('latin1', end, end + 4), after.videos],
          ['fwpv', before.videos],
        );
        assert.notEqual(after.etag, before.etag);
      },
    );
  }

  if (SOAK)
    it('gives the same file after a run that was killed before it changed the record', async () => {
      const { data, folder } = oldFolder();
      const record = readFileSync(`${folder}/record.json`);
      await run('upgrade', '--data', data);
      const once = ['video.mp4', 'record.json'].map((name) => readFileSync(`${folder}/${name}`));
      writeFileSync(`${folder}/record.json`, record);
      await run('upgrade', '--data', data);
      assert.deepEqual(
        ['video.mp4', 'record.json'].map((name) => readFileSync(`${folder}/${name}`)),
        once,
      );
    });

  if (SOAK)
    it('names a video that it cannot read, and leaves it as it is', async () => {
      const { data, folder } = oldFolder();
      writeFileSync(`${folder}/video.mp4`, 'not a video');
      const { status, text } = await run('upgrade', '--data', data);
      assert.deepEqual([status, readFileSync(`${folder}/video.mp4`, 'utf8')], [1, 'not a video']);
      assert.match(text, /ready\.mp4/);
      assert.match((await run('upgrade', '--data', newFolder())).text, /is not a data folder/);
    });
});
