import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { bytesOf, flagsOf, placesWith } from '../../test/support/backends.mjs';
import {
  clientOf,
  newFolder,
  spawnServer,
  spawnWorker,
  startServer,
  until,
} from '../../test/support/server.mjs';
import { skip, useRedis, useS3 } from '../../test/support/services.mjs';
import { SOAK } from '../../test/support/soak.js';
import { createVideoWorker } from '../index.js';

describe('a server with a queue in Redis', () => {
  // S3 takes 15 s to start, and only the soak uses it here.
  const [s3, redis] = [SOAK ? useS3() : {}, useRedis()];

  for (const [kind, newPlace] of Object.entries(placesWith(s3))) {
    if (SOAK || kind !== 'S3')
      it(
        `has workers convert what a server keeps in ${kind}, and a stopped one hand its job back`,
        { skip },
        async (t) => {
          const [place, queue] = [newPlace(), redis.newQueue()];
          const server = await startServer(t, { ...place, queue });
          const [slow, quick] = [await server.add('slow.mp4'), await server.add('other.avi')];
          const first = spawnWorker(t, flagsOf({ ...place, queue, grace: '0', log: 'json' }));
          await until(async () => (await server.json(`/${slow.id}`)).progress > 0);
          first.kill('SIGTERM');
          assert.equal(await first.status, 0);
          assert.deepEqual(
            first.text
              .trim()
              .split('\n')
              .map((line) => JSON.parse(line).outcome),
            [undefined, 'stopped', undefined],
          );
          assert.equal((await server.json(`/${slow.id}`)).state, 'waiting');

          const env = Object.fromEntries(
            Object.entries({ ...place, queue }).map(([name, value]) => [
              `FRAMEWELL_${name.toUpperCase()}`,
              value,
            ]),
          );
          spawnWorker(t, [], { env });
          await server.reaches(slow.id, 'converting');
          await server.call(`/${slow.id}`, { method: 'DELETE' });
          assert.equal((await server.reaches(quick.id, 'ready', 'failed')).info.width, 320);
          assert.equal(
            String((await bytesOf(server.call(`/${quick.id}/video`))).subarray(4, 8)),
            'ftyp',
          );
          assert.deepEqual(
            [(await server.json('')).videos.map(({ state }) => state), server.log],
            [['ready'], []],
          );
        },
      );
  }

  it('has a worker convert a short upload beside a long one', { skip }, async (t) => {
    const place = { data: newFolder(), queue: redis.newQueue() };
    const server = await startServer(t, place);
    const worker = await createVideoWorker({ ...place, threads: 1, log() {} });
    t.after(() => worker.close());
    const long = await server.add('four-hours.mp4');
    await until(async () => (await server.json(`/${long.id}`)).progress > 0);
    await server.reaches((await server.add('other.avi')).id, 'ready');
    assert.equal((await server.json(`/${long.id}`)).state, 'converting');
  });

  if (SOAK)
    it(
      'takes uploads while its queue is away, and says so on its health route',
      { skip },
      async (t) => {
        const server = await spawnServer(t, newFolder(), [
          '--queue',
          redis.newQueue(),
          '--token',
          'secret',
        ]);
        const health = async () => (await fetch(`${server.url}/health`)).json();
        assert.deepEqual(await health(), { store: true, queue: true });
        await redis.stop();
        assert.equal(
          (await clientOf(server.url, { authorization: 'Bearer secret' }).add('other.avi')).state,
          'waiting',
        );
        assert.deepEqual(await health(), { store: true, queue: false });
        await redis.start();
        await until(async () => (await health()).queue);
      },
    );
});
