/* global add, blobOf */
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { bytesOf, CHUNK, hashOf } from '../../../test/support/backends.mjs';
import { newFolder, startServer, until } from '../../../test/support/server.mjs';
import { useStage } from '../../../test/support/site.mjs';

/** Two chunks. */
const SIZE = CHUNK + 1000;

/** Runs in the page. */
async function storedUploads() {
  const resultOf = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await resultOf(indexedDB.open('keyval-store'));
  const keys = await resultOf(database.transaction('keyval').objectStore('keyval').getAllKeys());
  database.close();
  return keys.filter((key) => key.startsWith('framewell-upload') && key.includes(window.serverUrl));
}

describe('an upload from a page to a resumable server', () => {
  const run = useStage();

  /**
   * A server, and a page whose `add` uploads to it. `requests` lists those of the tus protocol, a PATCH with its
   * offset. `faults` says, by method, what each in turn meets: a status, 'hang', or 0 to be let through.
   */
  async function setUp(t, faults) {
    const requests = [];
    const options = { resumable: true, allowedOrigins: [run.site.url] };
    const server = await startServer(t, options, (videos) => (request, response) => {
      const { method, url, headers } = request;
      if (!url.includes('/uploads') || method === 'OPTIONS') return videos(request, response);
      requests.push(method === 'PATCH' ? `PATCH ${headers['upload-offset']}` : method);
      const fault = faults[method]?.shift();
      if (!fault) return videos(request, response);
      request.resume().on('end', () => {
        if (fault !== 'hang')
          response.writeHead(fault, { 'Access-Control-Allow-Origin': run.site.url }).end();
      });
    });
    const page = await run.page();
    t.after(() => page.close());
    // It gives the video's id, or the error's code or name.
    const script = `__name = (named) => named;
      serverUrl = '${server.url}';
      add = (file, options) => new kit.ServerLibrary(serverUrl).add(file, { convert: false, ...options })
        .then(({ id }) => id, (error) => error instanceof DOMException ? error.name : error.code);
      blobOf = (byte) => new Blob([new Uint8Array(${SIZE}).fill(byte)]);`;
    await Promise.all([page.evaluate(script), page.evaluateOnNewDocument(script)]);

    const kept = async () => ({
      inPage: (await page.evaluate(storedUploads)).length,
      onServer: readdirSync(`${server.data}/uploads`).filter((name) => !name.includes('.')).length,
    });
    return {
      server,
      page,
      requests,
      kept,
      async assertNothingKept() {
        // The page does not wait for the answer to its DELETE.
        await until(() => readdirSync(`${server.data}/uploads`).length === 0, 10_000);
        assert.deepEqual(await kept(), { inPage: 0, onServer: 0 });
      },
    };
  }
  const idOfBlob = (byte) => hashOf(Buffer.alloc(SIZE, byte));

  it('gives up after ten stalls in a row', async (t) => {
    const { page, requests } = await setUp(t, { PATCH: Array(20).fill('hang') });
    await page.evaluate(
      `{ const real = setTimeout; setTimeout = (run, ms) => real(run, ms === 30_000 ? 100 : ms); }`,
    );
    assert.equal(await page.evaluate('add(blobOf(1))'), 'network');
    assert.equal(requests.filter((request) => request === 'HEAD').length, 9);
  });

  it('sends only what is missing when its file is chosen again after a reload', async (t) => {
    const { server, page, requests, kept, assertNothingKept } = await setUp(t, {
      PATCH: [0, 'hang'],
    });
    const [path, bytes] = [`${newFolder()}/film.bin`, randomBytes(SIZE)];
    writeFileSync(path, bytes);
    async function chooseFile() {
      await page.evaluate("document.body.innerHTML = '<input type=file>'");
      const input = await page.$('input');
      await input.uploadFile(path);
      await input.evaluate(({ files }) => void (window.adding = add(files[0])));
    }

    await chooseFile();
    await until(() => requests.includes(`PATCH ${CHUNK}`), 10_000);
    await page.reload();
    assert.deepEqual(await kept(), { inPage: 1, onServer: 1 });
    requests.length = 0;
    await chooseFile();
    const id = await page.evaluate('adding');
    assert.deepEqual(
      [id, hashOf(await bytesOf(server.call(`/${id}/source`)))],
      [hashOf(bytes), hashOf(bytes)],
    );
    await assertNothingKept();
    assert.deepEqual(requests, ['HEAD', `PATCH ${CHUNK}`, 'DELETE']);
  });

  it('does not take one Blob for another of the same size and name', async (t) => {
    const { page, requests } = await setUp(t, { PATCH: [0, 403] });
    const results = await page.evaluate(async () => {
      const [first, second] = [blobOf(1), blobOf(2)];
      return [await add(first), await add(second), await add(first)];
    });
    assert.deepEqual(results, ['refused', idOfBlob(2), idOfBlob(1)]);
    assert.equal(requests.filter((request) => request === 'PATCH 0').length, 2);
  });

  it('does not start over when its HEAD meets a 503', async (t) => {
    const { page, requests, assertNothingKept } = await setUp(t, { PATCH: [0, 503], HEAD: [503] });
    assert.equal(await page.evaluate(() => add(blobOf(1))), idOfBlob(1));
    await assertNothingKept();
    const last = `PATCH ${CHUNK}`;
    assert.deepEqual(requests, ['POST', 'PATCH 0', last, 'HEAD', 'HEAD', last, 'DELETE']);
  });

  it('is deleted when it is aborted', async (t) => {
    const { server, page, requests, kept, assertNothingKept } = await setUp(t, {
      PATCH: [0, 'hang'],
    });
    await page.evaluate(() => {
      window.stopping = new AbortController();
      window.adding = add(blobOf(1), { signal: window.stopping.signal });
    });
    await until(() => requests.includes(`PATCH ${CHUNK}`), 10_000);
    assert.deepEqual(await kept(), { inPage: 1, onServer: 1 });
    assert.equal(await page.evaluate('stopping.abort(), adding'), 'AbortError');
    await assertNothingKept();
    assert.deepEqual((await server.json('')).videos, []);
  });
});
