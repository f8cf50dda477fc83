import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Upload } from 'tus-js-client';
import { ffmpeg, numbered } from '../../test/support/ffmpeg.mjs';
import { numbersIn } from '../../test/support/inspect.mjs';
import { startRelay } from '../../test/support/relay.mjs';
import { newFolder, spawnServer, spawnWorker, until } from '../../test/support/server.mjs';
import { skip, useRedis, useS3 } from '../../test/support/services.mjs';

const hashOf = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** The same pictures in files that differ. */
async function sourcesOf(count, width, height, frames) {
  const path = `${newFolder()}/source.avi`;
  await ffmpeg`-filter_complex ${numbered(`testsrc2=s=${width}x${height}:r=30`, { width, height, rate: 30, frames })} -q:v 4 ${path}`;
  return Array.from({ length: count }, () => Buffer.concat([readFileSync(path), randomBytes(8)]));
}

describe('many machines', { skip }, () => {
  const [s3, redis] = [useS3(), useRedis()];

  function fleet(t) {
    const { store, endpoint } = s3.newStore();
    const flags = ['--store', store, '--endpoint', endpoint, '--queue', redis.newQueue()];
    return {
      serve: () => spawnServer(t, '', [...flags, '--resumable']),
      work: () => spawnWorker(t, [...flags, '--threads', '1']),
    };
  }

  it('lose nothing of 60 uploads while workers and a server are killed and the queue is restarted', async (t) => {
    const { serve, work } = fleet(t);
    const [servers, workers, sources] = [
      [await serve(), await serve()],
      [work(), work(), work()],
      await sourcesOf(60, 480, 270, 60),
    ];
    const acknowledged = new Set();
    const served = new Map();
    const ready = () => [...served.keys()].length;

    async function upload(bytes, n) {
      await sleep(n * 400);
      // Every fifth goes to both servers at once.
      const tries = (n % 5 ? [n] : [n, n + 1]).map((first) =>
        until(
          async () =>
            (await servers[first++ % 2].post(bytes, `name=${n}`).catch(() => undefined))?.ok,
        ),
      );
      await Promise.all(tries);
      acknowledged.add(hashOf(bytes));
    }

    /** Each video is fetched the moment that it is ready. */
    async function watch() {
      const { videos } = await servers[1].json('?limit=200');
      assert.equal(new Set(videos.map(({ id }) => id)).size, videos.length);
      for (const { id, state, error } of videos) {
        assert.notEqual(state, 'failed', error);
        if (state === 'ready' && !served.has(id))
          served.set(id, Buffer.from(await (await servers[1].call(`/${id}/video`)).arrayBuffer()));
      }
      await sleep(400);
      return ready() === 60;
    }

    async function wreck() {
      const killWorker = (n) => (workers[n].kill('SIGKILL'), (workers[n] = work()));
      await until(() => acknowledged.size >= 20);
      await servers[0].kill();
      servers[0] = await serve();
      for (const [count, n] of [
        [8, 0],
        [16, 1],
        [24, 2],
      ])
        await until(() => ready() >= count, 300_000).then(() => killWorker(n));
      await until(() => ready() >= 32, 300_000);
      await redis.stop();
      await sleep(3000);
      await redis.start();
      await until(() => ready() >= 45, 300_000).then(() => killWorker(0));
    }

    await Promise.all([...sources.map(upload), wreck(), until(watch, 600_000)]);
    assert.deepEqual([...served.keys()].sort(), [...acknowledged].sort());
    const path = `${newFolder()}/served.mp4`;
    for (const bytes of new Map(
      [...served.values()].map((bytes) => [hashOf(bytes), bytes]),
    ).values()) {
      writeFileSync(path, bytes);
      assert.deepEqual(await numbersIn(path), [...Array(60).keys()]);
    }
  });

  it('take only the rest of an upload whose server is killed at 90 %', async (t) => {
    const { serve } = fleet(t);
    const [first, second, bytes] = [await serve(), await serve(), randomBytes(400e6)];
    const relay = await startRelay(t, new URL(first.url).port);
    relay.cutAt = bytes.length * 0.9;
    relay.onCut = () => (first.kill(), (relay.port = new URL(second.url).port));
    const options = {
      endpoint: `${relay.url}/videos/uploads`,
      metadata: { convert: '0' },
      chunkSize: 2 ** 24,
    };
    await new Promise((onSuccess, onError) =>
      new Upload(bytes, { ...options, onSuccess, onError }).start(),
    );
    assert.equal((await second.json('')).videos[0].id, hashOf(bytes));
    const rest = relay.sent / bytes.length - 0.9;
    t.diagnostic(`${(rest * 100).toFixed(1)} % of the file was sent after the cut`);
    assert.ok(rest < 0.15);
  });

  it('convert at least 1.7x as fast with two workers as with one', async (t) => {
    const sources = await sourcesOf(4, 1280, 720, 300);
    async function secondsWith(count) {
      const { serve, work } = fleet(t);
      const [server, workers] = [await serve(), Array.from({ length: count }, work)];
      await until(() => workers.every(({ text }) => text.includes('Waiting')));
      const began = performance.now();
      for (const bytes of sources) await server.post(bytes);
      await until(
        () =>
          workers
            .map(({ text }) => text)
            .join()
            .match(/converted/g)?.length === sources.length,
        600_000,
      );
      for (const child of [server.child, ...workers]) child.kill('SIGKILL');
      return (performance.now() - began) / 1000;
    }
    const [one, two] = [await secondsWith(1), await secondsWith(2)];
    t.diagnostic(
      `40 s of 720p30: ${one.toFixed(1)} s with one, ${two.toFixed(1)} s with two, ${(one / two).toFixed(2)}x`,
    );
    assert.ok(one / two >= 1.7);
  });
});
