/* global kit */
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { Upload } from 'tus-js-client';
import { CHUNK, hashOf, placesWith } from '../../../test/support/backends.mjs';
import { startRelay } from '../../../test/support/relay.mjs';
import {
  clientOf,
  mediaBytes,
  newFolder,
  startServer,
  until,
} from '../../../test/support/server.mjs';
import { skip, useS3 } from '../../../test/support/services.mjs';
import { useStage } from '../../../test/support/site.mjs';
import { SOAK } from '../../../test/support/soak.js';

const TUS = { 'tus-resumable': '1.0.0' };

describe('a resumable server', () => {
  // SeaweedFS holds up writes for its first 15 s, so these tests share one: https://github.com/seaweedfs/seaweedfs/pull/9092
  const [s3, run] = [useS3(), useStage()];

  for (const [kind, newPlace] of Object.entries(placesWith(s3))) {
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

  for (const [kind, newPlace] of Object.entries(placesWith(s3))) {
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
          relay.onCut = async () => {
            // Chrome repeats a request whose connection was lost, unseen by the page. If that reaches a server it
            // gets a 409, but by then megabytes of it fill the sockets' buffers. So nothing gets through until the
            // page itself asks where to go on, and the count starts there.
            relay.passes = (bytes) => {
              if (!/^(HEAD|OPTIONS) /.test(bytes)) return false;
              Object.assign(relay, { sent: 0, passes: () => true });
              return true;
            };
            await first.close();
            second = await startServer(t, options);
            relay.port = second.port;
          };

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
          // The cut falls in the fourth and last chunk. The 10 kB are for headers.
          const most = bytes.length - 3 * CHUNK + 10e3;
          assert.ok(relay.sent < most, `${relay.sent} bytes were sent after the cut`);
          if (options.data) await until(() => readdirSync(`${options.data}/uploads`).length === 0);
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
});
