// What every queue must do.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../test/support/server.mjs';
import { skip, useRedis } from '../../test/support/services.mjs';
import { openQueue } from '../open-backends.js';
import { ownerOf } from '../store/store.js';

const [ann, bob] = ['ann', 'bob'].map(ownerOf);
const quiet = () => {};

describe('the contract of a queue', () => {
  const redis = useRedis();
  const QUEUES = { local: () => undefined, Redis: redis.newQueue };

  for (const [kind, newPlace] of Object.entries(QUEUES)) {
    describe(`the ${kind} queue`, () => {
      const test = (name, work) =>
        it(name, { skip: kind === 'Redis' && skip }, async (t) => {
          const queue = await openQueue(newPlace(), quiet);
          t.after(() => queue.close());
          await work(queue, []);
        });
      const request = (id) => ({ owner: ann, id, queued: 1 });

      test('runs each job once, one at a time and the oldest first, unless it is cancelled', async (queue, log) => {
        for (const id of 'abacd') await queue.add(request(id));
        await queue.cancel(request('c'));
        queue.work(async ({ id }) => {
          log.push(id);
          await queue.add(request(id));
          await sleep(20);
          log.push(id.toUpperCase());
        });
        await until(() => log.includes('D'));
        await sleep(50);
        assert.equal(log.join(''), 'aAbBdD');
      });

      test('lets users take turns', async (queue, log) => {
        const add = async (owner, ids) => {
          for (const id of ids) await queue.add({ owner, id, queued: 1 });
        };
        await add(ann, 'abcde');
        queue.work(async ({ id }) => {
          if (id === 'b') await add(bob, 'XYZ');
          log.push(id);
        });
        await until(() => log.length === 8, 5000);
        assert.match(log.join(''), /^abX(cY|Yc)(dZ|Zd)e$/);
      });

      test('runs short jobs beside a long one, and long ones in turn', async (queue, log) => {
        queue.work(async ({ id }, stop, onProgress, lane) => {
          if (lane === 'short') return id < 'a' ? 'long' : void log.push(id);
          log.push(id);
          onProgress(0.5);
          await once(stop, 'abort');
        });
        for (const id of 'ABC') await queue.add(request(id));
        await until(async () => (await queue.progressOf(request('A'))) === 0.5);
        for (const id of 'aABb') await queue.add(request(id));
        await until(() => log.includes('b'));
        for (const id of 'BA') await queue.cancel(request(id));
        await until(() => log.length === 4, 5000);
        assert.equal(log.join(''), 'AabC');
      });

      test('tells progress, and stops a running job that is cancelled', async (queue, log) => {
        queue.work(async (_, stop, onProgress) => {
          onProgress(0.25);
          log.push(await once(stop, 'abort'));
        });
        await queue.add(request('a'));
        await until(async () => (await queue.progressOf(request('a'))) === 0.25);
        assert.equal(await queue.progressOf(request('b')), 0);
        await queue.cancel(request('a'));
        await until(() => log.length === 1, 5000);
      });

      test('tries a job again that has rejected', async (queue, log) => {
        queue.work(async () => assert.ok(log.push('try') > 1));
        await queue.add(request('a'));
        await until(() => log.length === 2, 5000);
      });

      for (const [grace, outcome] of [
        [5, 'done'],
        [0, 'stopped'],
      ]) {
        test(`has a job ${outcome} when it closes with ${grace} s of grace, and starts no other`, async (queue, log) => {
          queue.work(async (_, signal) => {
            log.push('started');
            log.push(await sleep(300, 'done', { signal }).catch(() => 'stopped'));
          });
          for (const id of 'ab') await queue.add(request(id));
          await until(() => log.length > 0);
          await queue.close(grace);
          assert.deepEqual(log, ['started', outcome]);
        });
      }
    });
  }
});
