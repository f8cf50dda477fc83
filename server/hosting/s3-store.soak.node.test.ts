import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { describe, it } from 'node:test';
import { bytesOf, flagsOf } from '../../test/support/backends.mjs';
import { startRelay } from '../../test/support/relay.mjs';
import { framewell, startServer, until } from '../../test/support/server.mjs';
import { skip, useS3 } from '../../test/support/services.mjs';

describe('a server that keeps its videos in S3', () => {
  const s3 = useS3();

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
      assert.deepEqual([health.status, await health.json()], [503, { store: false, queue: true }]);
    },
  );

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
