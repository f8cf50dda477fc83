import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import express from 'express';
import Fastify from 'fastify';
import { clientOf, mediaBytes, startServer } from '../test/support/server.mjs';

const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());

describe('the request handler', () => {
  const mounts = {
    'node:http': (videos) => (req, res) =>
      req.url.startsWith('/my/api/') ? videos(req, res) : res.end(),
    Express: (videos) => express().use(express.json()).use('/my/api', videos),
    async Fastify(videos) {
      const app = Fastify();
      app.all(
        '/my/api/*',
        { onRequest: (req, reply) => videos(req.raw, reply.hijack().raw) },
        () => {},
      );
      await app.ready();
      return app.routing;
    },
  };
  for (const [framework, mount] of Object.entries(mounts)) {
    it(`mounts under a path in ${framework}`, async (t) => {
      const client = clientOf(`${(await startServer(t, {}, mount)).url}/my/api`);
      const { id } = await client.add('hd.mp4', 'convert=0');
      assert.deepEqual(await bytesOf(client.call(`/${id}/source`)), await mediaBytes('hd.mp4'));
    });
  }
});
