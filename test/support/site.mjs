// Whole-product tests: a real browser on pages that use the built package.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, before } from 'node:test';
import { build } from 'esbuild';
import puppeteer from 'puppeteer-core';
import { launchOptions } from '../../scripts/programs.mjs';
import { bundleWorker, embedWorkers, TARGET } from '../../scripts/workers.mjs';
import { serveMedia } from './media-server.mjs';

/** A browser for the tests of one file, which slows hidden pages down as a user's does. */
export function useBrowser(flags = []) {
  const ignoreDefaultArgs = [
    '--disable-background-timer-throttling',
    '--disable-backgrounding-occluded-windows',
    '--disable-renderer-backgrounding',
  ];
  const state = {
    /** A page whose errors and warnings are kept in its `complaints`. */
    async open(url, viewport = { width: 1200, height: 760 }) {
      const page = await state.browser.newPage();
      page.setDefaultTimeout(10_000);
      page.complaints = [];
      page.on('pageerror', (error) => page.complaints.push(error.message));
      page.on('console', (line) => line.type() === 'error' && page.complaints.push(line.text()));
      await page.setViewport(viewport);
      await page.goto(url);
      return page;
    },
  };
  before(
    async () =>
      (state.browser = await puppeteer.launch({ ...launchOptions(flags), ignoreDefaultArgs })),
  );
  after(() => state.browser.close());
  return state;
}

/** Serves an empty page with the kit as `window.kit`. `?csp=…` sets its policy. */
export function useSite() {
  const site = {};
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, site.url);
    if (pathname.startsWith('/media/')) return serveMedia(request, response);
    if (pathname === '/favicon.ico') return response.end();
    if (searchParams.has('csp'))
      response.setHeader('Content-Security-Policy', searchParams.get('csp'));
    response.setHeader('Content-Type', pathname.endsWith('.js') ? 'text/javascript' : 'text/html');
    response.end(
      site.scripts[pathname] ??
        '<!doctype html><script src="/kit.js"></script><body><canvas></canvas>',
    );
  });
  before(async () => {
    const { outputFiles } = await build({
      stdin: {
        contents: "import './components/index.ts'; export * from './runtime/index.ts';",
        resolveDir: '.',
      },
      bundle: true,
      globalName: 'kit',
      target: TARGET,
      write: false,
      plugins: [embedWorkers],
    });
    const worker = await bundleWorker('codec/read/decode/worker.ts');
    site.scripts = { '/kit.js': outputFiles[0].text, '/decode-worker.js': worker.text };
    await once(server.listen(0, '127.0.0.1'), 'listening');
    site.url = `http://localhost:${server.address().port}`;
  });
  after(() => server.close().closeAllConnections());
  return site;
}
