// What every store must do.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, it } from 'node:test';
import { newFolder } from '../../test/support/server.mjs';
import { skip, useS3 } from '../../test/support/services.mjs';
import { openStore } from '../open-backends.js';
import { FILES, ownerOf } from './store.js';

const [ann, bob] = ['ann', 'bob'].map(ownerOf);
const quiet = () => {};

function videoOf(n, fields = {}) {
  const times = { added: 1000 + n, queued: 1000 + n };
  const state = {
    state: 'kept',
    progress: 0,
    error: null,
    info: null,
    attempts: 0,
    convertedSize: 0,
  };
  return {
    version: 1,
    owner: ann,
    id: String(n).padStart(64, 'a'),
    name: `Video ${n}`,
    size: 10,
    ...times,
    ...state,
    ...fields,
  };
}

const put = (store, video, bytes = '0123456789') =>
  store.scratch.use(
    (folder) => (writeFileSync(`${folder}/${FILES.source}`, bytes), store.add(video, folder)),
  );

const attach = (store, video) =>
  store.scratch.use((folder) => {
    for (const part of ['video', 'poster']) writeFileSync(`${folder}/${FILES[part]}`, part);
    return store.attach(video, folder, ['video', 'poster']);
  });

const sourceIn = (store, video) =>
  store.scratch.use(async (folder) =>
    readFileSync(await store.pathOf(video, 'source', folder, new AbortController().signal), 'utf8'),
  );

describe('the contract of a store', () => {
  const s3 = useS3();
  const STORES = { folder: () => ({ data: newFolder() }), S3: s3.newStore };

  for (const [kind, newPlace] of Object.entries(STORES)) {
    describe(`the ${kind} store`, () => {
      const test = (name, work) =>
        it(name, { skip: kind === 'S3' && skip }, async (t) => {
          const place = newPlace();
          const open = async (log = quiet) => {
            const store = await openStore(place, 'alone', log);
            t.after(() => store.close());
            return store;
          };
          await work(await open(), open, t, place);
        });

      test('adds a video once, however many try at once, and has it after a restart', async (store, open) => {
        const tries = [1, 2, 3].map((n) => videoOf(1, { added: n, state: 'waiting' }));
        const added = await Promise.all(tries.map((video) => put(store, video)));
        assert.equal(added.filter(Boolean).length, 1);
        await store.close();
        const [again, winner] = [await open(), tries[added.indexOf(true)]];
        assert.deepEqual(
          [await again.page(ann, {}), await again.unfinished()],
          [{ videos: [winner], next: null }, [winner]],
        );
        assert.deepEqual(
          [await sourceIn(again, winner), await again.bytesOf(ann)],
          ['0123456789', 10],
        );
      });

      test('loses no change among several at once, and brings nothing back that was removed', async (store) => {
        const video = videoOf(1);
        await put(store, video);
        const count = (old) => ({ ...old, attempts: old.attempts + 1 });
        await Promise.all(Array.from({ length: 6 }, () => store.update(video, count)));
        assert.deepEqual(
          [(await store.get(video)).attempts, await store.update(video, () => undefined)],
          [6, undefined],
        );
        await store.remove(video);
        await attach(store, video);
        assert.deepEqual(
          [await store.update(video, count), await store.get(video), await store.bytesOf(ann)],
          [undefined, undefined, 0],
        );
        assert.equal(await put(store, videoOf(1, { added: 5 })), true);
      });

      test('leaves out and logs a record of the wrong shape, until its video is added again', async (store, open, _, place) => {
        const wrong = [
          null,
          [],
          { ...videoOf(3), name: undefined },
          videoOf(4, { state: 'ready' }),
        ];
        await put(store, videoOf(0));
        for (const [n, record] of wrong.entries()) {
          await put(store, videoOf(n + 1, { state: 'waiting' }));
          const [name, Body] = [
            `users/${ann}/${videoOf(n + 1).id}/record.json`,
            JSON.stringify(record),
          ];
          if (place.data) writeFileSync(`${place.data}/${name}`, Body);
          else
            await s3.client.putObject({
              Bucket: 'videos',
              Key: `${place.store.split('/').at(-1)}/${name}`,
              Body,
            });
        }
        await store.close();
        const log = [];
        const again = await open((line) => log.push(line));
        assert.deepEqual(
          [
            (await again.page(ann, { search: 'video' })).videos,
            await again.unfinished(),
            log.length,
          ],
          [[videoOf(0)], [], wrong.length],
        );
        assert.equal(await put(again, videoOf(1, { added: 5000 })), true);
        assert.equal((await again.get(videoOf(1))).added, 5000);
      });

      test('knows what is unfinished', async (store) => {
        const video = videoOf(1);
        await put(store, video);
        for (const [state, count] of Object.entries({ waiting: 1, converting: 1, failed: 0 })) {
          await store.update(video, (old) => ({ ...old, state }));
          assert.equal((await store.unfinished()).length, count, state);
        }
      });

      test('pages and searches, newest first, and keeps users apart', async (store) => {
        for (const n of [0, 1, 2, 3, 4])
          await put(store, videoOf(n, { name: `${n % 2 ? 'Cafe\u0301' : 'b'}${n}` }));
        await put(store, videoOf(9, { owner: bob }));
        const numbers = ({ videos }) => videos.map(({ name }) => name.at(-1)).join('');
        const first = await store.page(ann, { limit: 2 });
        await put(store, videoOf(5, { name: 'café 5' }));
        await store.remove(first.videos[1]);
        const second = await store.page(ann, { limit: 3, cursor: first.next });
        assert.deepEqual([numbers(first), numbers(second), second.next], ['43', '210', null]);
        const found = await store.page(ann, { search: 'CAFÉ', limit: 1 });
        assert.deepEqual(
          [numbers(found), numbers(await store.page(ann, { search: 'café', cursor: found.next }))],
          ['5', '1'],
        );
        assert.deepEqual(
          [numbers(await store.page(bob, {})), await store.get({ ...videoOf(1), owner: bob })],
          ['9', undefined],
        );
      });

      test('sends files whole, in ranges and not again', async (store, _, t) => {
        const video = videoOf(1);
        await put(store, video);
        await attach(store, video);
        const server = createServer((request, response) =>
          store.send(video, request.url.slice(1), {
            request,
            response,
            headers: { 'Content-Type': 'a/b' },
          }),
        );
        await once(server.listen(0, '127.0.0.1'), 'listening');
        t.after(() => server.close().closeAllConnections());
        const get = (part, headers, method) =>
          fetch(`http://127.0.0.1:${server.address().port}/${part}`, { headers, method });
        const answer = async (...args) =>
          get(...args).then(
            async (response) =>
              `${response.status} ${response.ok ? await response.text() : ''} ${response.headers.get('content-range')}`,
          );
        const { headers } = await get('source', {}, 'HEAD');
        assert.deepEqual(
          ['content-type', 'content-length', 'accept-ranges'].map((name) => headers.get(name)),
          ['a/b', '10', 'bytes'],
        );
        assert.equal(await answer('video'), '200 video null');
        assert.equal(await answer('source', { range: 'bytes=2-4' }), '206 234 bytes 2-4/10');
        assert.equal(
          await answer('source', { range: 'bytes=-2', 'if-range': headers.get('etag') }),
          '206 89 bytes 8-9/10',
        );
        assert.equal(
          await answer('source', { range: 'bytes=2-4', 'if-range': '"old"' }),
          '200 0123456789 null',
        );
        assert.equal(await answer('source', { range: 'bytes=99-' }), '416  bytes */10');
        assert.match(
          await answer('source', {
            'if-none-match': headers.get('etag'),
            'cache-control': 'max-age=0',
          }),
          /^304/,
        );
      });
    });
  }

  it(
    'S3 does not count files that a killed server left, and removes them after a day',
    { skip },
    async (t) => {
      const place = s3.newStore();
      const store = await openStore(place, 'alone', quiet);
      t.after(() => store.close());
      const Prefix = `${place.store.split('/').at(-1)}/users/${ann}/`;
      const count = async () =>
        (await s3.client.listObjectsV2({ Bucket: 'videos', Prefix })).Contents.length;
      await put(store, videoOf(1));
      for (const { id } of [videoOf(1), videoOf(2)])
        await s3.client.putObject({
          Bucket: 'videos',
          Key: `${Prefix}${id}/5/source`,
          Body: 'left',
        });
      assert.deepEqual([await store.bytesOf(ann), await count()], [10, 4]);
      // Only there, or S3 would refuse the requests' signatures.
      const tomorrow = Date.now() + 87_000_000;
      const clock = t.mock.method(Date, 'now', () =>
        /s3-usage/.test(new Error().stack) ? tomorrow : +new Date(),
      );
      assert.deepEqual([await store.bytesOf(ann), await count()], [10, 2]);
      clock.mock.restore();
      assert.equal(await sourceIn(store, videoOf(1)), '0123456789');
    },
  );
});
