/* global kit, stage */
// Real servers with awkward habits, read through Chrome's own cache and CORS rules.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { mediaBytes } from '../../../test/support/server.mjs';
import { useStage } from '../../../test/support/site.mjs';

const hashOf = (bytes) => `"${createHash('sha1').update(bytes).digest('hex')}"`;

/** Runs in the page. Tells the test how much of each reply has been read. */
function reportReading() {
  const { fetch } = window;
  window.fetch = async (url, init) => {
    const response = await fetch(url, init);
    let read = 0;
    const transform = (piece, next) => {
      next.enqueue(piece);
      void window.hasRead(init.headers.range ?? '', (read += piece.length));
    };
    return new Response(response.body.pipeThrough(new TransformStream({ transform })), response);
  };
}

describe('a video on another origin', () => {
  const run = useStage();

  /** The test may change the habits later. `sent` lists the ranges that have gone out. */
  async function serve(test, habits) {
    const site = { bytes: await mediaBytes('hd.mp4'), cache: 'no-store', sent: [], ...habits };
    const toDrop = new Map();
    const server = createServer((request, response) => {
      if (site.down) return request.destroy();
      const file = site.gzip === 'file' ? gzipSync(site.bytes) : site.bytes;
      const { range, 'if-range': ifRange } = request.headers;
      const isCurrent = [undefined, site.etag, site.modified].includes(ifRange);
      const [, from, to] = (!site.whole && isCurrent && /(\d+)-(\d*)/.exec(range ?? '')) || [];
      const start = Number(from ?? 0);
      const end = from ? Math.min(Number(to || Infinity) + 1, start + (site.cap ?? 1e9)) : Infinity;
      const part = file.subarray(start, end);
      const body = site.gzip === 'reply' ? gzipSync(part) : part;
      const headers = {
        'Access-Control-Allow-Origin': '*',
        'Access-Control-Expose-Headers': site.exposes && '*',
        'Cache-Control': site.cache,
        'Content-Encoding': site.gzip && 'gzip',
        'Content-Length': body.length,
        'Content-Range': from && `bytes ${start}-${start + part.length - 1}/${file.length}`,
        ETag: typeof site.etag === 'function' ? site.etag(body) : site.etag,
        'Last-Modified': site.modified,
      };
      response.writeHead(
        from ? 206 : 200,
        Object.entries(headers).filter(([, value]) => value),
      );
      const sent = body.subarray(0, site.dropsAfter);
      site.sent.push([start, start + sent.length]);
      if (sent.length === body.length) return response.end(body);
      toDrop.set(range ?? '', response);
      response.write(sent);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    test.after(() => server.close().closeAllConnections());

    const page = await run.page();
    test.after(() => page.close());
    await page.evaluate(`url = 'http://127.0.0.1:${server.address().port}/video.mp4'`);
    if (site.dropsAfter) {
      // Chrome forgets what a page has not yet read of a dropped reply, so the drop waits for that.
      await page.exposeFunction('hasRead', (range, count) => {
        if (count === site.dropsAfter) toDrop.get(range).destroy();
      });
      await page.evaluate(reportReading);
    }
    /** Each of these returns the error's code if it fails. */
    site.open = () =>
      page.evaluate('kit.openVideo(url).then((open) => void (video = open), ({ code }) => code)');
    site.numberAt = (time) =>
      page.evaluate(
        (time) => window.video.frameAt(time).then(stage.numberDrawnIn, ({ code }) => code),
        time,
      );
    return Object.assign(site, { page });
  }

  let turn = 0;
  const HABITS = {
    'caps its ranges and exposes no headers': { cap: 50_000 },
    'makes an ETag of each reply': { etag: hashOf, exposes: true },
    'is three, each with an ETag of its own': { etag: () => `"${turn++ % 3}"`, exposes: true },
    'stores it with gzip': { gzip: 'file' },
    'stores it with gzip and ignores Range': { gzip: 'file', whole: true },
    'compresses each reply': { gzip: 'reply', exposes: true },
  };
  for (const [name, habits] of Object.entries(HABITS)) {
    it(`opens from a server that ${name}`, async (test) => {
      const site = await serve(test, habits);
      assert.equal(await site.open(), undefined);
      assert.deepEqual([await site.numberAt(2.9), await site.numberAt(1)], [87, 30]);
    });
  }

  it('gets no byte twice from a server that drops every long reply', async (test) => {
    const site = await serve(test, { dropsAfter: 40_000, exposes: true });
    assert.deepEqual([await site.open(), await site.numberAt(2.9)], [undefined, 87]);
    const sent = site.sent.sort(([a], [b]) => a - b);
    const isNew = ([start], n) => n === 0 || start >= sent[n - 1][1];
    assert.ok(sent.length > 3 && sent.every(isNew), sent.join(' '));
  });

  it('goes on after an outage of a server that ignores Range', async (test) => {
    const bytes = await mediaBytes('plain.mp4');
    const site = await serve(test, { bytes, whole: true, dropsAfter: bytes.length >> 1 });
    assert.deepEqual([await site.open(), await site.numberAt(0)], [undefined, 0]);
    site.down = true;
    assert.equal(await site.numberAt(2.9), 'network');
    Object.assign(site, { down: false, dropsAfter: undefined });
    assert.equal(await site.numberAt(2.9), 87);
  });

  const [before, after] = [2020, 2021].map((year) => new Date(year, 0).toUTCString());
  const VERSIONS = {
    ETag: [{ etag: '"1"', exposes: true }, { etag: '"2"' }],
    'Last-Modified': [{ modified: before }, { modified: after }],
    "Last-Modified, in the browser's cache": [
      { modified: before, cache: 'max-age=3600' },
      { modified: after },
    ],
  };
  for (const [header, [old, replaced]] of Object.entries(VERSIONS)) {
    it(`is known to be replaced by its ${header}, and then opens anew`, async (test) => {
      const site = await serve(test, old);
      assert.deepEqual([await site.open(), await site.numberAt(0)], [undefined, 0]);
      Object.assign(site, replaced);
      assert.equal(await site.numberAt(2), 'file-changed');
      assert.deepEqual([await site.open(), await site.numberAt(2)], [undefined, 60]);
    });
  }

  it('is opened anew for the next player once it has been replaced', async (test) => {
    const site = await serve(test, { modified: before });
    await site.page.evaluate(async () => {
      window.playback = new kit.Playback();
      window.first = window.playback.player(await kit.createAsset(window.url));
      await window.first.ready();
    });
    Object.assign(site, { modified: after, bytes: await mediaBytes('plain.mp4') });
    const seen = await site.page.evaluate(async () => {
      const { playback, first } = window;
      first.time = 2;
      const code = await first.ready().catch(({ code }) => code);
      const second = playback.player(first.asset);
      await second.ready();
      return [code, second.frame.displayWidth];
    });
    assert.deepEqual(seen, ['file-changed', 320]);
  });
});
