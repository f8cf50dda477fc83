import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { availableParallelism } from 'node:os';
import { Readable } from 'node:stream';
import { register } from 'tsx/esm/api';
import { ffmpeg } from '../../test/support/ffmpeg.mjs';
import { median, table, verdict } from '../support/tables.mjs';
import { benchVideo } from '../support/videos.mjs';

register();
const { newFolder, spawnServer } = await import('../../test/support/server.mjs');
const { normaliseArguments } = await import('../../server/convert/arguments.ts');
const { planConversion } = await import('../../server/convert/plan.ts');
const { readHeaders, readPackets } = await import('../../server/convert/probe.ts');
const { limitsWith } = await import('../../server/limits.ts');
const { ownerOf } = await import('../../server/store/store.ts');

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function withServer(data, use) {
  const server = await spawnServer({ after() {} }, data);
  return use(server).finally(server.kill);
}

export async function run() {
  return table(
    ['What', 'Target', 'Measured', ''],
    [await memory(), await overhead(), await crowd()],
  );
}

function memory() {
  return withServer(newFolder(), async (server) => {
    const resident = () =>
      1024 * Number(execFileSync('ps', ['-o', 'rss=', '-p', server.child.pid]));
    await server.post('warm', 'convert=0');
    const before = resident();
    let most = before;
    const watch = setInterval(() => (most = Math.max(most, resident())), 100);
    const upload = request(`${server.url}/videos?convert=0`, { method: 'POST' });
    Readable.from(Array(2048).fill(Buffer.alloc(2 ** 20, 1))).pipe(upload);
    const [{ statusCode }] = await once(upload, 'response');
    clearInterval(watch);
    const growth = (most - before) / 1e6;
    return [
      'memory during a 2 GB upload',
      'grows by under 50 MB',
      `${growth.toFixed(0)} MB`,
      verdict(statusCode === 201 && growth < 50),
    ];
  });
}

async function overhead() {
  const source = await benchVideo('30-seconds.mp4');
  const probe = await readPackets(source, await readHeaders(source));
  const files = {
    source,
    target: `${newFolder()}/bare.mp4`,
    preview: `${newFolder()}/preview.mp4`,
  };
  const args = normaliseArguments(
    { headers: probe, plan: planConversion(probe, limitsWith()) },
    files,
    Math.max(1, availableParallelism() - 1),
  );
  const times = { bare: [], served: [] };
  for (let round = 0; round < 3; round++) {
    times.bare.push(await timed(() => ffmpeg`${args}`));
    await withServer(newFolder(), async (server) => {
      const { id } = await (await server.post(readFileSync(source))).json();
      // Its log line follows the change to ready. Polling would take time from the conversion.
      times.served.push(await timed(() => once(server.child.stdout, 'data')));
      if ((await server.json(`/${id}`)).state !== 'ready') throw new Error(server.child.text);
    });
  }
  const [bare, served] = Object.values(times).map((list) => median(list) / 1000);
  const measured = `${(served / bare).toFixed(2)}x: ${served.toFixed(1)} and ${bare.toFixed(1)} s`;
  return [
    'upload finished to ready, 30 s of 360p',
    'at most 1.15x bare ffmpeg',
    measured,
    verdict(served <= 1.15 * bare),
  ];
}

async function crowd() {
  const pageMs = {};
  let lost = 0;
  for (const stored of [100, 10_000]) {
    const data = folderWith(stored);
    const ids = await withServer(data, async (server) => {
      const uploads = Array.from({ length: 50 }, (_, n) =>
        server.post(Buffer.alloc(2e6, n), 'convert=0'),
      );
      const videos = await Promise.all(uploads.map(async (answer) => (await answer).json()));
      const times = [];
      for (let n = 0; n < 500; n++) times.push(await timed(() => server.json('')));
      pageMs[stored] = median(times);
      return videos.map(({ id }) => id);
    });
    // Counted after a kill and a restart.
    await withServer(data, async (server) => {
      for (const id of ids)
        if (!(await server.call(`/${id}/source`, { method: 'HEAD' })).ok) lost++;
    });
  }
  const ratio = pageMs[10_000] / pageMs[100];
  const measured = `${lost} lost; ${ratio.toFixed(2)}x: ${pageMs[10_000].toFixed(2)} and ${pageMs[100].toFixed(2)} ms`;
  return [
    '50 uploads at once; a page with 10,000 stored against 100',
    'none lost; at most 2x',
    measured,
    verdict(lost === 0 && ratio <= 2),
  ];
}

/** Written in the stored format that docs/server.md describes. */
function folderWith(count) {
  const data = newFolder();
  const owner = ownerOf('');
  for (let n = 1; n <= count; n++) {
    const id = String(n).padStart(64, '0');
    const folder = `${data}/users/${owner}/${id}`;
    const order = { added: n, queued: n, attempts: 0 };
    const record = {
      version: 1,
      id,
      owner,
      name: `video ${n}`,
      state: 'kept',
      progress: 0,
      error: null,
      info: null,
      size: 1,
      convertedSize: 0,
      ...order,
    };
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}/record.json`, JSON.stringify(record));
    writeFileSync(`${folder}/source`, 'x');
  }
  return data;
}
