/* global kit */
import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { Upload } from 'tus-js-client';
import { startRelay } from '../../test/support/relay.mjs';
import {
  clientOf,
  framewell,
  mediaBytes,
  newFolder,
  spawnServer,
  spawnWorker,
  startServer,
  until,
} from '../../test/support/server.mjs';
import { skip, useRedis, useS3 } from '../../test/support/services.mjs';
import { useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';
import { createVideoWorker } from '../index.js';

const hashOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());
const TUS = { 'tus-resumable': '1.0.0' };

describe('hosting', () => {
  const [s3, redis, run] = [useS3(), useRedis(), useStage()];
  const places = { 'a folder': () => ({ data: newFolder() }), S3: s3.newStore };
  const flagsOf = (options) =>
    Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);

  for (const [kind, newPlace] of Object.entries(places)) {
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

    if (SOAK || kind === 'S3')
      it(
        `has the picker go on into ${kind} after a lost connection and a restart`,
        { skip: kind === 'S3' && skip },
        async (t) => {
          const options = { ...newPlace(), resumable: true, allowedOrigins: [run.site.url] };
          const first = await startServer(t, options);
          const relay = await startRelay(t, first.port);
          const [path, bytes] = [`${newFolder()}/große.bin`, randomBytes(60e6)];
          writeFileSync(path, bytes);
          let second;
          relay.cutAt = 54e6;
          relay.onCut = async () => (
            await first.close(),
            (second = await startServer(t, options)),
            (relay.port = second.port)
          );

          const page = await run.page();
          t.after(() => page.close());
          await page.evaluate(
            (url) =>
              document.body.append(
                Object.assign(document.createElement('video-picker'), {
                  library: new kit.ServerLibrary(url),
                }),
              ),
            relay.url,
          );
          await (await page.waitForSelector('video-picker >>> [type=file]')).uploadFile(path);
          const video = await until(async () => (await second?.json(''))?.videos[0]);
          assert.deepEqual([video.id, video.name], [hashOf(bytes), 'große.bin']);
          t.diagnostic(`sent ${relay.sent} bytes for ${bytes.length}`);
          // The cut falls in the last piece, of 9.7 MB, which Chrome may also send again by itself.
          assert.ok(relay.sent < 54e6 + 2 * 9.7e6, `${relay.sent} bytes were sent`);
          if (options.data) await until(() => readdirSync(`${options.data}/uploads`).length === 0);
        },
      );

    it(
      `takes any tus client's upload into ${kind}, under the same limits and users`,
      { skip: kind === 'S3' && skip },
      async (t) => {
        const limits = { bytes: 2e6, userBytes: 3e6 };
        const { url } = await startServer(t, {
          ...newPlace(),
          resumable: true,
          limits,
          authenticate: (request) => request.headers['x-user'],
        });
        const [ann, bob, nobody] = ['ann', 'bob', ''].map((user) =>
          clientOf(url, { ...TUS, 'x-user': user }),
        );
        const bytes = await mediaBytes('other.avi');
        const options = {
          endpoint: `${url}/videos/uploads`,
          headers: { 'x-user': 'ann' },
          metadata: { filename: 'a.avi' },
          chunkSize: 8000,
        };
        let upload;
        await new Promise((onSuccess, onError) =>
          (upload = new Upload(bytes, { ...options, onSuccess, onError })).start(),
        );
        const { headers } = await ann.call(`/uploads/${upload.url.split('/').at(-1)}`, {
          method: 'HEAD',
        });
        assert.deepEqual(
          ['upload-offset', 'framewell-video'].map((name) => headers.get(name)),
          [`${bytes.length}`, hashOf(bytes)],
        );
        assert.equal((await ann.reaches(hashOf(bytes), 'ready', 'failed')).name, 'a.avi');

        const create = (client, size) =>
          client.call('/uploads', { method: 'POST', headers: { 'upload-length': size } });
        const path = `/${(await create(ann, 1.8e6)).headers.get('location')}`;
        const answers = [
          create(ann, 1.8e6),
          create(bob, 2.1e6),
          create(nobody, 1),
          ...[ann, bob].map((client) => client.call(path, { method: 'HEAD' })),
          bob.call(path, { method: 'DELETE' }),
        ];
        assert.deepEqual(
          (await Promise.all(answers)).map(({ status }) => status),
          [413, 413, 401, 200, 404, 404],
        );
      },
    );
  }

  it('gives S3 parts of one size, whatever pieces a tus client sends', { skip }, async (t) => {
    const place = s3.newStore();
    const relay = await startRelay(t, new URL(place.endpoint).port);
    const sizes = [];
    relay.passes = (bytes) => {
      if (/^PUT \S*partNumber/.test(bytes))
        sizes.push(Number(/content-length: (\d+)/i.exec(bytes)[1]));
      return true;
    };
    const { url } = await startServer(t, { ...place, endpoint: relay.url, resumable: true });
    const options = {
      endpoint: `${url}/videos/uploads`,
      metadata: { convert: '0' },
      chunkSize: 6e6,
    };
    await new Promise((onSuccess, onError) =>
      new Upload(randomBytes(20e6), { ...options, onSuccess, onError }).start(),
    );
    assert.deepEqual(sizes.slice(0, 3), [2 ** 23, 2 ** 23, 20e6 - 2 ** 24]);
  });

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

  it('lets abandoned uploads expire', async (t) => {
    const options = { data: newFolder(), resumable: true };
    const first = await startServer(t, options);
    const created = await first.call('/uploads', {
      method: 'POST',
      headers: { ...TUS, 'upload-length': 9 },
    });
    assert.equal(readdirSync(`${options.data}/uploads`).length, 2);
    await first.close();
    const second = await startServer(t, { ...options, limits: { uploadSeconds: 0.001 } });
    assert.equal(
      (await second.call(`/${created.headers.get('location')}`, { method: 'HEAD', headers: TUS }))
        .status,
      404,
    );
    await until(() => readdirSync(`${options.data}/uploads`).length === 0, 5000);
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

  if (SOAK)
    it(
      'does not hold outages of S3 against a video, and says when S3 has hung',
      { skip },
      async (t) => {
        const place = s3.newStore();
        const port = new URL(place.endpoint).port;
        const relay = await startRelay(t, port);
        const server = await startServer(t, { ...place, endpoint: relay.url });
        // It goes away as each of the first three results is about to be stored.
        const outages = () => server.log.filter((line) => /put off/.test(line)).length;
        let backAt = 0;
        relay.passes = (bytes) => {
          if (outages() < 3 && /^PUT \S*video\.mp4/.test(bytes)) backAt = Date.now() + 1000;
          return Date.now() > backAt;
        };
        const { id } = await server.add('other.avi');
        await until(() => server.log.some((line) => /converted|failed/.test(line)));
        assert.deepEqual([(await server.json(`/${id}`)).state, outages()], ['ready', 3]);

        relay.hangs = true;
        const health = await server.call('/health', { signal: AbortSignal.timeout(4500) });
        assert.deepEqual(
          [health.status, await health.json()],
          [503, { store: false, queue: true }],
        );
      },
    );

  if (SOAK)
    it('copies a data folder into S3, again after an interruption', { skip }, async (t) => {
      const [old, place] = [await startServer(t), s3.newStore()];
      const { id } = await old.reaches((await old.add('other.avi')).id, 'ready');
      for (let n = 0; n < 20; n++) await old.post(`${n}`, `convert=0&name=${n}`);
      const before = [await old.json(''), await bytesOf(old.call(`/${id}/video`))];
      await old.close();
      const copy = () => framewell(['copy', ...flagsOf({ ...place, data: old.data })]);
      const cut = copy();
      await until(() => /[23]\d%/.test(cut.text));
      cut.kill('SIGKILL');
      await cut.status;
      const whole = copy();
      assert.equal(await whole.status, 0);
      assert.match(whole.text, /and [1-9]\d* were there already/);
      const server = await startServer(t, place);
      assert.deepEqual([await server.json(''), await bytesOf(server.call(`/${id}/video`))], before);

      const [owner] = readdirSync(`${old.data}/users`);
      rmSync(`${old.data}/users/${owner}/${id}/source`);
      const lacking = copy();
      assert.equal(await lacking.status, 1);
      assert.match(lacking.text, /not whole[^]*source is missing/);
    });
});
