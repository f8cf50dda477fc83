import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { describe, it } from 'node:test';
import { leftovers, mediaBytes, newFolder, startServer, until } from '../test/support/server.mjs';
import { createVideoServer } from './index.js';

const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());
const statusOf = async (response) => (await response).status;

describe('the server', () => {
  it('converts an upload once, however often and under whatever name it comes', async (t) => {
    const server = await startServer(t);
    const bytes = await mediaBytes('other.avi');
    const answers = await Promise.all(
      ['a.txt', 'a.txt', 'a.txt'].map((name) => server.post(bytes, `name=${name}`)),
    );
    assert.deepEqual(answers.map(({ status }) => status).sort(), [200, 200, 201]);
    const id = createHash('sha256').update(bytes).digest('hex');
    const { info, ...video } = await server.reaches(id, 'ready', 'failed');
    assert.deepEqual(video, {
      id,
      name: 'a.txt',
      state: 'ready',
      progress: 1,
      error: null,
      size: bytes.length,
    });
    assert.deepEqual(info, {
      width: 320,
      height: 180,
      duration: 5 / 30,
      frameRate: 30,
      hasAudio: false,
      hasAlpha: false,
    });
    assert.equal((await server.add('other.avi')).state, 'ready');
    await until(() => server.log.length > 0);
    assert.match(server.log.join('\n'), /^\w{12} "a.txt" converted \(.* s\)$/);
    assert.deepEqual(await bytesOf(server.call(`/${id}/source`)), bytes);
    assert.equal((await server.call(`/${id}/poster`)).headers.get('content-type'), 'image/jpeg');
  });

  it('serves ranges, with an ETag and private caching', async (t) => {
    const server = await startServer(t);
    const { id } = await server.reaches((await server.add('other.avi')).id, 'ready');
    const whole = await server.call(`/${id}/video`);
    assert.match(whole.headers.get('cache-control'), /^private, max-age=31536000/);
    const part = await server.call(`/${id}/video`, { headers: { range: 'bytes=4-99' } });
    assert.deepEqual(
      [part.status, await bytesOf(part)],
      [206, (await bytesOf(whole)).subarray(4, 100)],
    );
    const headers = { 'if-none-match': whole.headers.get('etag'), 'cache-control': 'max-age=0' };
    assert.equal(await statusOf(server.call(`/${id}/video`, { headers })), 304);
    assert.equal(
      await statusOf(server.call(`/${id}/video`, { headers: { range: 'bytes=99999999-' } })),
      416,
    );
  });

  it('only keeps a file on request, and tries a failed one again when it is uploaded again', async (t) => {
    const server = await startServer(t);
    const { id, state } = await server.add('sound-only.mp4', 'convert=0');
    assert.deepEqual([state, await statusOf(server.call(`/${id}/video`))], ['kept', 409]);
    await server.call(`/${id}/convert`, { method: 'POST' });
    assert.match((await server.reaches(id, 'failed')).error, /no picture/);
    assert.equal((await server.add('sound-only.mp4')).state, 'waiting');
    await until(() => server.log.length === 2);
    assert.deepEqual(
      await bytesOf(server.call(`/${id}/source`)),
      await mediaBytes('sound-only.mp4'),
    );
  });

  it('runs jobs oldest first, reports progress, and stops the running one on delete', async (t) => {
    const server = await startServer(t, { threads: 1 });
    const [slow, ...rest] = [
      await server.add('slow.mp4'),
      await server.add('other.avi'),
      await server.add('mpeg4.mkv'),
    ];
    await until(async () => (await server.json(`/${slow.id}`)).progress > 0);
    assert.equal((await server.json(`/${rest[0].id}`)).state, 'waiting');
    assert.equal(await statusOf(server.call(`/${slow.id}`, { method: 'DELETE' })), 204);
    await until(() => server.log.length === 3 && leftovers(server.data).length === 0);
    assert.match(
      server.log.join(),
      /"slow.mp4" stopped.*"other.avi" converted.*"mpeg4.mkv" converted/,
    );
    assert.equal(await statusOf(server.call(`/${slow.id}/source`)), 404);
  });

  it('converts a short upload while a small file of four hours is converting', async (t) => {
    const server = await startServer(t, { threads: 1 });
    const long = await server.add('four-hours.mp4');
    await until(async () => (await server.json(`/${long.id}`)).progress > 0);
    await server.reaches((await server.add('other.avi')).id, 'ready');
    assert.equal((await server.json(`/${long.id}`)).state, 'converting');
  });

  it('pages and searches its list, while videos come and go', async (t) => {
    const server = await startServer(t);
    const add = async (n) =>
      (await server.post(`${n}`, `convert=0&name=${n % 2 ? 'Cafe%CC%81' : 'b'}${n}`)).json();
    for (const n of [0, 1, 2, 3, 4]) await add(n);
    const first = await server.json('?limit=2');
    await add(5);
    await server.call(`/${first.videos[1].id}`, { method: 'DELETE' });
    const second = await server.json(`?limit=3&cursor=${first.next}`);
    const numbers = ({ videos }) => videos.map(({ name }) => name.at(-1)).join('');
    assert.deepEqual([numbers(first), numbers(second), second.next], ['43', '210', null]);
    assert.equal(numbers(await server.json('?search=CAF%C3%89')), '51');
    assert.equal(await statusOf(server.call('?limit=-1')), 400);
  });

  it('keeps any name as text in paths, headers and the log', async (t) => {
    const server = await startServer(t);
    const name = '../"a"\r\nX-Evil: 1 <b>видео\u001b[2J\u2028.mp4';
    const video = await server.add('page.mp4', new URLSearchParams({ name }));
    const { headers } = await server.call(`/${video.id}/source`);
    assert.deepEqual([video.name, headers.get('x-evil')], [name, null]);
    assert.match(
      decodeURIComponent(headers.get('content-disposition')),
      /^attachment;.*UTF-8''\.\._"a"__X-Evil: 1 <b>видео/,
    );
    await until(() => server.log.length > 0);
    assert.doesNotMatch(server.log[0], /[\p{Cc}\u2028]/u);
    assert.ok(
      readdirSync(server.data, { recursive: true }).every((path) => /^[\w./\\-]+$/.test(path)),
    );
  });

  it('refuses what is past a limit, whether its length is stated or not, and keeps none of it', async (t) => {
    const server = await startServer(t, { limits: { bytes: 1000, userBytes: 1500 } });
    const streamed = (size) => new Blob([Buffer.alloc(size, size)]).stream();
    const statuses = [];
    for (const body of [
      Buffer.alloc(5e6),
      streamed(1001),
      '',
      Buffer.alloc(900),
      streamed(700),
      streamed(600),
    ]) {
      statuses.push(await statusOf(server.post(body, 'convert=0')));
    }
    assert.deepEqual([statuses, leftovers(server.data)], [[413, 413, 400, 201, 413, 201], []]);
    const sameSize = [Buffer.alloc(900), Buffer.alloc(900, 1)];
    for (const [i, body] of sameSize.entries())
      assert.equal(await statusOf(server.post(body, 'convert=0')), [200, 413][i]);
    assert.match((await (await server.post('x')).json()).error, /limit of 1.5 kB. Delete/);
  });

  it('fails a job that runs past its time', async (t) => {
    const server = await startServer(t, { limits: { jobSeconds: 0.5 } });
    assert.match(
      (await server.reaches((await server.add('slow.mp4')).id, 'failed', 'ready')).error,
      /limit of 0.5 s/,
    );
  });

  it('leaves nothing behind of an upload that is broken off', async (t) => {
    const server = await startServer(t);
    const upload = request(`${server.url}/videos`, {
      method: 'POST',
      headers: { 'content-length': 1e6 },
    }).on('error', () => {});
    upload.write(Buffer.alloc(1e5));
    await until(() => leftovers(server.data).length === 1);
    upload.destroy();
    await until(() => leftovers(server.data).length === 0);
    assert.deepEqual((await server.json('')).videos, []);
  });

  it("refuses a data folder that is in use, or a newer version's", async (t) => {
    const server = await startServer(t);
    assert.throws(() => createVideoServer({ data: server.data }), {
      code: 'data-folder',
      message: /in use/,
    });
    const data = newFolder();
    writeFileSync(`${data}/framewell.json`, '{"version":2}');
    assert.throws(() => createVideoServer({ data }), { code: 'data-folder', message: /newer/ });
  });
});
