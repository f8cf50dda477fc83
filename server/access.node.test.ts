import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { describe, it } from 'node:test';
import { clientOf, mediaBytes, startServer } from '../test/support/server.mjs';

const statusOf = async (response) => (await response).status;

describe('access', () => {
  /** With headers that fetch would not send. */
  async function statusWith(server, headers, method = 'GET') {
    const [response] = await once(
      request(`${server.url}/videos`, { method, headers }).end(),
      'response',
    );
    return response.resume().statusCode;
  }

  it('is refused to other sites, other host names and relayed requests', async (t) => {
    const server = await startServer(t, {
      allowedOrigins: ['https://editor.example/'],
      allowedHosts: ['videos.localhost'],
    });
    const cases = [
      [{ origin: 'https://other.example' }, 403],
      [{ origin: 'null' }, 403],
      [{ origin: 'http://127.0.0.1:1' }, 403],
      [{ 'sec-fetch-site': 'cross-site' }, 403],
      [{ host: 'other.example' }, 403],
      [{ 'x-forwarded-for': '192.0.2.1' }, 403],
      [{ origin: server.url }, 200],
      [{ host: 'videos.localhost:8080' }, 200],
      [{ host: '192.0.2.1:8080' }, 403],
      [{ via: '1.1 proxy' }, 403],
      [{ origin: 'https://editor.example', 'sec-fetch-site': 'cross-site' }, 200],
    ];
    for (const [headers, status] of cases)
      assert.equal(await statusWith(server, headers), status, JSON.stringify(headers));
    assert.equal(await statusWith(server, { origin: 'https://other.example' }, 'POST'), 403);
  });

  it('needs the token, if there is one', async (t) => {
    const server = await startServer(t, { token: 'secret' });
    const statuses = ['', 'Bearer secre', 'Bearer secret'].map((authorization) =>
      statusWith(server, { authorization }),
    );
    assert.deepEqual(await Promise.all(statuses), [401, 401, 200]);
  });

  it("is given to a page on 127.0.0.1, such as a render's, only with the token and never with cookies", async (t) => {
    const [withToken, without] = [await startServer(t, { token: 'secret' }), await startServer(t)];
    const origin = 'http://127.0.0.1:5173';
    async function answerOf(server, headers, method = 'GET') {
      const response = await server.call('', {
        method,
        headers: { origin, 'sec-fetch-site': 'same-site', ...headers },
      });
      const allowed = (what) => response.headers.get(`access-control-allow-${what}`);
      return [response.status, allowed('origin'), allowed('credentials')];
    }
    const token = { authorization: 'Bearer secret' };
    const preflight = { 'access-control-request-method': 'GET' };
    const refused = [403, null, null];

    assert.deepEqual(await answerOf(withToken, preflight, 'OPTIONS'), [204, origin, null]);
    assert.deepEqual(await answerOf(withToken, token), [200, origin, null]);
    assert.deepEqual(await answerOf(withToken, {}), [401, origin, null]);
    assert.deepEqual(await answerOf(withToken, { authorization: 'Bearer other' }), [
      401,
      origin,
      null,
    ]);
    for (const other of ['http://localhost:5173', 'http://127.0.0.1.other.example:5173'])
      assert.deepEqual(await answerOf(withToken, { ...token, origin: other }), refused, other);
    assert.deepEqual(await answerOf(without, preflight, 'OPTIONS'), refused);
    assert.deepEqual(await answerOf(without, token), refused);
  });

  it("lets no user list, read, delete or probe another's videos", async (t) => {
    const { url } = await startServer(t, { authenticate: (req) => req.headers['x-user'] });
    const [ann, bob] = ['ann', '../ann'].map((user) => clientOf(url, { 'x-user': user }));
    const { id } = await ann.reaches((await ann.add('other.avi')).id, 'ready');
    assert.deepEqual((await bob.json('')).videos, []);
    for (const [part, method] of [
      [''],
      ['/video'],
      ['/poster'],
      ['/source'],
      ['/convert', 'POST'],
      ['', 'DELETE'],
    ]) {
      assert.equal(await statusOf(bob.call(`/${id}${part}`, { method })), 404);
    }
    const again = await bob.post(await mediaBytes('other.avi'));
    assert.deepEqual([again.status, (await again.json()).state], [201, 'waiting']);
    assert.equal(await statusOf(clientOf(url).call('')), 401);
  });
});
