import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import puppeteer from 'puppeteer-core';
import { launchOptions } from '../../scripts/programs.mjs';
import { embedWorkers, TARGET } from '../../scripts/workers.mjs';
import { saveUpload } from '../../test/support/folders.mjs';
import { serveMedia } from '../../test/support/media-server.mjs';
import { staticHost } from './static-host.mjs';
import { benchVideo } from './videos.mjs';

async function bundle(entry, format) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    format,
    target: TARGET,
    minify: format === 'iife',
    write: false,
    tsconfigRaw: readFileSync('tsconfig.json', 'utf8'),
    ignoreAnnotations: true,
    plugins: [embedWorkers],
  });
  return outputFiles[0].text;
}

/** Serves the module `entry` and the benchmark videos to a browser, for as long as `work` runs. */
export async function withBrowser(entry, work, pathOf = benchVideo) {
  const scripts = {
    '/bench.js': await bundle(entry, 'esm'),
    '/hardware-worker.js': await bundle('bench/support/hardware-worker.ts', 'iife'),
  };
  const host = staticHost(pathOf);
  const server = createServer((request, response) => {
    if (request.url.startsWith('/media/')) return serveMedia(request, response, pathOf);
    if (request.method === 'PUT') return saveUpload(request, response);
    if (/^\/(near|far)\//.test(request.url)) return host.serve(request, response);
    const script = scripts[request.url];
    response.setHeader('Content-Type', script ? 'text/javascript' : 'text/html');
    // Isolation gives the page a precise clock.
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    response.end(script ?? '<!doctype html><body>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await puppeteer.launch(
    launchOptions(['--autoplay-policy=no-user-gesture-required']),
  );

  /** Runs `use` on a new page. Its `call` runs one of the module's exports. A page with a context of its own keeps its storage in memory, unlike one that is `onDisk`. */
  async function onPage(use, { onDisk = false } = {}) {
    const context = onDisk ? undefined : await browser.createBrowserContext();
    const page = await (context ?? browser).newPage();
    page.on('pageerror', (error) => console.error(error));
    await page.goto(`http://localhost:${server.address().port}/`);
    const call = (name, ...args) =>
      page.evaluate(async (n, a) => (await import('/bench.js'))[n](...a), name, args);
    try {
      return await use(call, page);
    } finally {
      await (context ?? page).close();
    }
  }

  /** The resident memory, in bytes, of the largest renderer process. Linux only. */
  async function rendererMemory() {
    const session = await browser.target().createCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const resident = ({ id }) => {
      const status = readFileSync(`/proc/${id}/status`, 'utf8');
      return ['RssAnon', 'RssShmem'].reduce(
        (sum, name) => sum + 1024 * status.match(`${name}:\\s*(\\d+)`)[1],
        0,
      );
    };
    if (process.platform !== 'linux') return NaN;
    return Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(resident));
  }

  try {
    return await work({
      onPage,
      host,
      rendererMemory,
      call: (...args) => onPage((call) => call(...args)),
    });
  } finally {
    await browser.close();
    server.close().closeAllConnections();
  }
}
