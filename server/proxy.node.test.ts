// The manual's nginx lines, in a real nginx on loopback.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { describe, it } from 'node:test';
import { Upload } from 'tus-js-client';
import { mediaBytes, newFolder, spawnServer, startServer } from '../test/support/server.mjs';
import { skipNginx as skip, startNginx } from '../test/support/services.mjs';

const [, MANUAL] = /```nginx\n([^]*?)```/.exec(readFileSync('docs/hosting.md', 'utf8'));
const PASS = 'location / { proxy_pass http://127.0.0.1:7350; }';
const SETUPS = {
  "the manual's lines": MANUAL,
  'lines that mark nothing as forwarded': `proxy_http_version 1.1; proxy_set_header Host $host; ${PASS}`,
  'no lines at all': PASS,
};

const behind = (test, server, lines = MANUAL) =>
  startNginx(test, lines.replace('127.0.0.1:7350', new URL(server.url).host));

async function statusOf(url, headers, method = 'GET') {
  const [response] = await once(request(`${url}/videos`, { method, headers }).end(), 'response');
  return response.resume().statusCode;
}

describe('behind nginx', { skip }, () => {
  for (const [name, lines] of Object.entries(SETUPS)) {
    it(`a server with no token lets nobody in, with ${name}`, async (t) => {
      const url = await behind(t, await startServer(t), lines);
      for (const host of [
        'videos.example',
        'localhost',
        'localhost:7350',
        '127.0.0.1',
        '192.0.2.1',
      ])
        for (const method of ['GET', 'POST'])
          assert.equal(await statusOf(url, { host }, method), 403, `${method} to ${host}`);
    });
  }

  it('a server with a token takes an upload in pieces, and serves ranges of it', async (t) => {
    const options = { token: 'secret', allowedHosts: ['videos.example'], resumable: true };
    const url = await behind(t, await startServer(t, options));
    const [host, headers] = ['videos.example', { authorization: 'Bearer secret' }];
    assert.deepEqual(
      [await statusOf(url, { host }), await statusOf(url, { host, ...headers })],
      [401, 200],
    );
    const bytes = Buffer.concat([await mediaBytes('hd.mp4'), Buffer.alloc(3e6)]);
    const upload = { endpoint: `${url}/videos/uploads`, headers, metadata: { convert: '0' } };
    const { lastResponse } = await new Promise((onSuccess, onError) =>
      new Upload(bytes, { ...upload, chunkSize: 2e6, onSuccess, onError }).start(),
    );
    const source = `${url}/videos/${lastResponse.getHeader('Framewell-Video')}/source`;
    const part = await fetch(source, { headers: { ...headers, range: 'bytes=4-99' } });
    assert.deepEqual(Buffer.from(await part.arrayBuffer()), bytes.subarray(4, 100));
  });

  it('a server that is told so leaves authentication to the proxy', async (t) => {
    const flags = ['--allow-host', 'videos.example', '--proxy-authenticates'];
    const check = 'if ($http_x_key != "ours") { return 401; }';
    const url = await behind(t, await spawnServer(t, newFolder(), flags), check + MANUAL);
    const host = 'videos.example';
    assert.deepEqual(
      [await statusOf(url, { host }), await statusOf(url, { host, 'x-key': 'ours' })],
      [401, 200],
    );
  });
});
