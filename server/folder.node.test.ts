// The data folder on a full disk, among other processes, and under Ctrl-C.

import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { clientOf, framewell, mediaBytes, newFolder } from '../test/support/server.mjs';
import { spawnServer, startServer, until } from '../test/support/server.mjs';
import { SOAK } from '../test/support/soak.js';
import { createVideoServer } from './index.js';

const works = (program, ...args) => spawnSync(program, args).status === 0;
const recordPath = (data, id) =>
  `${data}/users/${readdirSync(`${data}/users`)[0]}/${id}/record.json`;

/** Runs a module in a process group of its own, as a terminal does, and waits for its URL. */
async function spawnInTerminal(test, args, wrapper = []) {
  const [program, ...rest] = [...wrapper, process.execPath, '--import', 'tsx', ...args];
  const child = spawn(program, rest, { detached: true });
  const ended = once(child, 'close');
  const signal = (name) => child.exitCode ?? child.signalCode ?? process.kill(-child.pid, name);
  test.after(() => (signal('SIGKILL'), ended));
  let text = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (more) => (text += more));
  const [url] = await until(() => /http:\S+|error: .*/.exec(text), 30_000);
  return { ...clientOf(url), signal, ended };
}
const serving = (data) => ['cli/main.ts', 'serve', '--port', '0', '--data', data];

describe('the data folder', { concurrency: true }, () => {
  if (SOAK)
    it('is served and deleted from on a full disk', async (t) => {
      const data = newFolder();
      if (!works('mount', '-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', data))
        return t.skip('only root can make a small disk');
      t.after(() => execFileSync('umount', ['--lazy', data]));
      const first = await startServer(t, { data });
      const { id } = await first.reaches((await first.add('plain.mp4')).id, 'ready');
      await first.close();
      assert.throws(() => writeFileSync(`${data}/filler`, Buffer.alloc(5e6)), { code: 'ENOSPC' });

      const server = await startServer(t, { data });
      const source = Buffer.from(await (await server.call(`/${id}/source`)).arrayBuffer());
      assert.deepEqual(source, await mediaBytes('plain.mp4'));
      assert.equal((await server.add('other.avi')).code, 'disk-full');
      assert.equal((await server.call(`/${id}`, { method: 'DELETE' })).status, 204);
      await server.reaches((await server.add('other.avi')).id, 'ready');
    });

  it('opens whole as a killed server of 0.1.0 left it', async (t) => {
    const data = newFolder();
    cpSync('test/fixtures/data-folder-0.1.0', data, { recursive: true });
    const server = await startServer(t, { data });
    const { videos } = await server.json('');
    assert.deepEqual(
      [videos.map(({ name, state }) => `${name} ${state}`), server.log],
      [['failed.bin failed', 'kept.bin kept', 'ready.mp4 ready'], []],
    );
    assert.equal((await server.call(`/${videos[2].id}/video`)).status, 200);
  });

  if (SOAK)
    it('is locked again when its lock is removed, and left alone once another server has it', async (t) => {
      const server = await startServer(t);
      const lock = `${server.data}/framewell.lock`;
      rmSync(lock);
      await until(
        async () => existsSync(lock) && (await server.post('a', 'convert=0')).status === 201,
      );

      const rival = setInterval(() => utimesSync(lock, new Date(), new Date()), 100);
      t.after(() => clearInterval(rival));
      await until(() => /lost its data folder/.test(server.log.join()));
      const answers = [await server.post('b', 'convert=0'), await server.call('/health')];
      assert.deepEqual(
        answers.map(({ status }) => status),
        [503, 503],
      );
    });

  it('has a broken marker named', () => {
    for (const text of ['{"vers', 'null', '{}']) {
      const data = newFolder();
      writeFileSync(`${data}/framewell.json`, text);
      const refusal = { code: 'data-folder', message: /framewell\.json is damaged/ };
      assert.throws(() => createVideoServer({ data }), refusal);
    }
  });

  const container = ['unshare', '--pid', '--fork'];
  const skip = !works(...container, 'true') && 'only root can make a namespace for process ids';
  if (SOAK)
    it('lets in one of two containers with the same process id', { skip }, async (t) => {
      const data = newFolder();
      const first = await spawnInTerminal(t, serving(data), container);
      const second = await spawnInTerminal(t, serving(data), container);
      assert.match(second.url, /^error: .* is in use/);
      assert.deepEqual((await first.json('')).videos, []);
    });

  if (SOAK)
    it('has a rename tried again that is refused for a moment', async (t) => {
      const preload = `import fs from 'fs'; const { rename } = fs; let calls = 0;
      fs.rename = (from, to, done) => ++calls % 3 ? done(Object.assign(new Error(), { code: 'EPERM' })) : rename(from, to, done);
      process.on('exit', () => console.log('renames ' + calls));`;
      const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(preload)}` };
      const server = await spawnServer(t, newFolder(), [], { env });
      await server.reaches((await server.add('other.avi')).id, 'ready');
      server.child.kill('SIGTERM');
      await server.child.status;
      assert.match(server.child.text, /renames [1-9]\d/);
    });

  const host = (extra) => (data) => [
    '--input-type=module',
    '-e',
    `import { createServer } from 'node:http';
     import { createVideoServer } from './server/index.ts';
     const server = createServer(createVideoServer({ data: ${JSON.stringify(data)}, threads: 1 }));
     server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));
     ${extra}`,
  ];
  const PROGRAMS = {
    'framewell serve': serving,
    ...(SOAK && {
      "a host's server that does not close it": host(''),
      "a host's server that is slow to end": host(
        "process.on('SIGINT', () => setTimeout(process.exit, 500));",
      ),
    }),
  };
  for (const [name, argsFor] of Object.entries(PROGRAMS)) {
    if (SOAK)
      it(`does not count Ctrl-C as a crash, in ${name}`, async (t) => {
        const data = newFolder();
        let server = await spawnInTerminal(t, argsFor(data));
        const { id } = await server.add('slow.mp4');
        const converts = () => until(async () => (await server.json(`/${id}`)).progress > 0);
        await converts();
        // npx passes the terminal's signal on, so it comes twice.
        server.signal('SIGINT');
        await sleep(5)
          .then(() => server.signal('SIGINT'))
          .catch(() => {});
        await server.ended;
        server = await spawnInTerminal(t, argsFor(data));
        await converts();
        assert.equal(JSON.parse(readFileSync(recordPath(data, id))).attempts, 1);
      });
  }

  it('is not opened for a public name that nothing guards', async () => {
    const child = framewell(['serve', '--data', newFolder(), '--allow-host', 'videos.example']);
    assert.equal(await child.status, 1);
    assert.match(child.text, /Anyone who reaches videos.example.*--token.*--proxy-authenticates/);
  });
});
