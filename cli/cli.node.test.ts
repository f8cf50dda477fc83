import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ffprobe } from '../test/support/ffmpeg.mjs';
import { mediaPath } from '../test/support/media.mjs';
import { framewell, leftovers, newFolder, spawnServer, until } from '../test/support/server.mjs';
import { SOAK } from '../test/support/soak.js';

async function failureOf(...args) {
  const child = framewell(...args);
  assert.equal(await child.status, 1);
  return child.text;
}

describe('framewell convert', () => {
  it('converts with a progress bar, and does not overwrite unasked', async () => {
    const folder = newFolder();
    const args = ['convert', await mediaPath('other.avi'), '-o', `${folder}/-a b.mp4`];
    const child = framewell(args);
    assert.equal(await child.status, 0);
    assert.match(child.text, /█{30} 100%[^]*320×180/);
    assert.equal((await ffprobe`-show_streams ${args[3]}`).streams[0].codec_name, 'h264');
    assert.match(await failureOf(args), /exists. Add --overwrite/);
  });

  for (const signal of SOAK ? ['SIGINT', 'SIGHUP'] : ['SIGINT'])
    it(`leaves no file at ${signal}, and exits with 130`, async () => {
      const folder = newFolder();
      const child = framewell(['convert', await mediaPath('slow.mp4'), '-o', `${folder}/a.mp4`]);
      await until(() => readdirSync(folder).length > 0);
      child.kill(signal);
      assert.deepEqual([await child.status, readdirSync(folder)], [130, []]);
    });

  if (SOAK)
    it('does so too if Ctrl-C comes while it looks for ffmpeg', async () => {
      const [folder, programs] = [newFolder(), newFolder()];
      // A terminal signals the whole process group.
      writeFileSync(`${programs}/ffmpeg`, '#!/bin/sh\nkill -INT $PPID $$', { mode: 0o755 });
      const env = { PATH: `${programs}:${process.env.PATH}` };
      const args = ['convert', await mediaPath('slow.mp4'), '-o', `${folder}/a.mp4`];
      const child = framewell(args, { env });
      assert.deepEqual(
        [await child.status, child.text, readdirSync(folder)],
        [130, 'Stopped.\n', []],
      );
    });
});

describe('framewell serve', { concurrency: true }, () => {
  it('says how to install ffmpeg, as convert does', async () => {
    for (const args of [
      ['serve', '--data', newFolder()],
      ['convert', 'package.json', '-o', `${newFolder()}/a.mp4`],
    ]) {
      assert.match(await failureOf(args, { env: { PATH: '' } }), /apt install ffmpeg/);
    }
  });

  it('listens beyond loopback only with a token', async () => {
    assert.match(
      await failureOf(['serve', '--host', '0.0.0.0', '--data', newFolder()]),
      /needs --token/,
    );
  });

  if (SOAK)
    it('says why it cannot start as JSON too, when its log is', async () => {
      const args = ['serve', '--host', '0.0.0.0', '--data', newFolder()];
      const { level, message } = JSON.parse(
        await failureOf(args, { env: { FRAMEWELL_LOG: 'json' } }),
      );
      assert.equal(level, 'error');
      assert.match(message, /needs --token/);
    });

  if (SOAK)
    it('loses no acknowledged upload, wherever it is killed', async (t) => {
      const data = newFolder();
      const acknowledged = new Map();
      for (const ms of SOAK ? [0, 30, 90, 150, 210] : [30, 210]) {
        const server = await spawnServer(t, data);
        const enough = acknowledged.size + 3;
        const uploading = [0, 1, 2].map(async () => {
          for (;;) {
            const bytes = randomBytes(300_000);
            acknowledged.set((await (await server.post(bytes, 'convert=0')).json()).id, bytes);
          }
        });
        const killing = until(() => acknowledged.size >= enough).then(() => sleep(ms));
        await Promise.all([killing.then(server.kill), Promise.allSettled(uploading)]);
      }
      const server = await spawnServer(t, data);
      for (const [id, bytes] of acknowledged)
        assert.ok(
          bytes.equals(Buffer.from(await (await server.call(`/${id}/source`)).arrayBuffer())),
        );
      for (const { id } of (await server.json('?limit=200')).videos) {
        assert.equal(
          (await server.call(`/${id}/source`, { method: 'HEAD' })).headers.get('content-length'),
          '300000',
        );
      }
      assert.deepEqual(leftovers(data), []);
    });

  if (SOAK)
    it('restarts a job that a kill cut off, three times in all, and then goes on with the queue', async (t) => {
      const data = newFolder();
      let server = await spawnServer(t, data);
      const [slow, next] = [await server.add('slow.mp4'), await server.add('other.avi')];
      for (let kills = 0; kills < 3; kills++) {
        await until(async () => (await server.json(`/${slow.id}`)).progress > 0);
        assert.equal((await server.call(`/${slow.id}/video`)).status, 409);
        await server.kill();
        server = await spawnServer(t, data);
      }
      assert.match((await server.reaches(slow.id, 'failed')).error, /stopped 3 times/);
      await server.reaches(next.id, 'ready');
      await until(
        () => !execSync('ps -eww -o args', { encoding: 'utf8' }).includes(`${slow.id}/source`),
        2000,
      );
    });

  if (SOAK)
    it('refuses an upload that the disk has no room for, and goes on', async (t) => {
      // A limit on the size of files fails a write as a full disk does.
      const data = newFolder();
      const server = await spawnServer(t, data, [], { before: 'trap "" XFSZ; ulimit -f 2000' });
      const answer = await server.post(Buffer.alloc(5e6));
      assert.deepEqual(
        [answer.status, (await answer.json()).code, leftovers(data)],
        [507, 'disk-full', []],
      );
      await server.reaches((await server.add('other.avi')).id, 'ready');
    });
});
