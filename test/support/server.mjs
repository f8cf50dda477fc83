import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createVideoServer } from '../../server/index.js';
import { newFolder } from './folders.mjs';
import { mediaPath } from './media.mjs';

export { newFolder };
export const mediaBytes = async (name) => readFileSync(await mediaPath(name));
export const leftovers = (data) => readdirSync(join(data, 'framewell-scratch'));

/** Waits for a condition, and gives its value. */
export async function until(condition, ms = 60_000) {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  assert.fail(`never came true: ${condition}`);
}

/** Talks to a server as any HTTP client would. */
export function clientOf(url, headers = {}) {
  const call = (path, init = {}) =>
    fetch(`${url}/videos${path}`, { ...init, headers: { ...headers, ...init.headers } });
  const json = async (...args) => (await call(...args)).json();
  const post = (body, query = '') => call(`?${query}`, { method: 'POST', body, duplex: 'half' });
  return {
    url,
    call,
    json,
    post,
    add: async (name, query = `name=${name}`) => (await post(await mediaBytes(name), query)).json(),
    reaches: (id, ...states) =>
      until(async () => {
        const video = await json(`/${id}`);
        return states.includes(video.state) && video;
      }),
  };
}

/** A server in this process, until the end of the test. `mount` wraps its handler. */
export async function startServer(test, options = {}, mount = (handler) => handler) {
  const log = [];
  const data = options.store ? undefined : (options.data ?? newFolder());
  const videos = createVideoServer({ log: (line) => log.push(line), ...options, data });
  await videos.ready;
  const server = createServer(await mount(videos));
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  const close = () => (server.close().closeAllConnections(), videos.close());
  test.after(close);
  const { port } = server.address();
  return { ...clientOf(`http://127.0.0.1:${port}`), data, log, port, close };
}

/** The `framewell` command. `before` is shell text to run first, such as a ulimit. */
export function framewell(args, { before = ':', env, built, cwd } = {}) {
  const main = built ? [resolve('dist/cli/main.js')] : ['--import', 'tsx', resolve('cli/main.ts')];
  const command = [process.execPath, ...main, ...args];
  const child = spawn('/bin/sh', ['-c', `${before}; exec "$@"`, 'sh', ...command], {
    env: { ...process.env, ...env },
    cwd,
  });
  child.text = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => (child.text += text));
  child.status = once(child, 'close').then(([status]) => status);
  return child;
}

/** `framewell serve` in a process of its own, until the end of the test. */
export async function spawnServer(test, data, args = [], options = {}) {
  const child = framewell(['serve', '--port', '0', '--data', data, ...args], options);
  const kill = () => (child.kill('SIGKILL'), child.status);
  test.after(kill);
  const [url] = await until(() => /http\S+/.exec(child.text), 20_000);
  return { ...clientOf(url), child, kill };
}

/** `framewell worker` in a process of its own, until the end of the test. */
export function spawnWorker(test, args, options) {
  const child = framewell(['worker', ...args], options);
  test.after(
    () => (
      child.kill('SIGTERM'),
      setTimeout(() => child.kill('SIGKILL'), 500).unref(),
      child.status
    ),
  );
  return child;
}
