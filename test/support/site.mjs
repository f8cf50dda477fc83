// Whole-product tests: a real browser on pages that use the built package.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, before } from 'node:test';
import { build } from 'esbuild';
import puppeteer from 'puppeteer-core';
import { launchOptions } from '../../scripts/programs.mjs';
import { bundleWorker, embedWorkers, TARGET, WORKERS } from '../../scripts/workers.mjs';
import { saveUpload } from './folders.mjs';
import { serveMedia } from './media-server.mjs';

/** The processes that `start` starts share one core. Only Linux can do that. */
async function onOneCore(start) {
  if (process.platform !== 'linux') return start();
  const cores = (...list) => String(execFileSync('taskset', ['-cp', ...list, `${process.pid}`]));
  const all = /\S+$/m.exec(cores())[0];
  cores(/\d+/.exec(all)[0]);
  return start().finally(() => cores(all));
}

export async function crash(page) {
  const crashed = new Promise((resolve) => page.once('error', resolve));
  (await page.createCDPSession()).send('Page.crash').catch(() => {});
  await crashed;
}

/** A browser for the tests of one file, which slows hidden pages down as a user's does. */
export function useBrowser(flags = [], { oneCore = false } = {}) {
  const ignoreDefaultArgs = [
    '--disable-background-timer-throttling',
    '--disable-backgrounding-occluded-windows',
    '--disable-renderer-backgrounding',
  ];
  const state = {
    /** A page whose errors and warnings are kept in its `errors`. */
    async open(url, viewport = { width: 1200, height: 760 }) {
      const page = await state.browser.newPage();
      page.setDefaultTimeout(10_000);
      page.errors = [];
      page.on('pageerror', (error) => page.errors.push(error.message));
      page.on('console', (line) => line.type() === 'error' && page.errors.push(line.text()));
      await page.setViewport(viewport);
      await page.goto(url);
      return page;
    },
  };
  const launch = () => puppeteer.launch({ ...launchOptions(flags), ignoreDefaultArgs });
  before(async () => (state.browser = await (oneCore ? onOneCore(launch) : launch())));
  after(() => state.browser.close());
  return state;
}

/**
 * Serves an empty page with the kit as `window.kit` and stage.ts as `window.stage`. `?csp=…` sets its
 * policy. A PUT saves a file and answers with its path. `workers` are more scripts to serve.
 */
export function useSite(workers = {}) {
  const site = {};
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, site.url);
    if (pathname.startsWith('/media/')) return serveMedia(request, response);
    if (request.method === 'PUT') return saveUpload(request, response);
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
        contents:
          "import './components/index.ts'; import { stage } from './test/support/stage.ts'; import { exporting } from './test/support/exports.ts'; Object.assign(window, { stage, exporting }); export * from './runtime/index.ts';",
        resolveDir: '.',
      },
      bundle: true,
      globalName: 'kit',
      target: TARGET,
      write: false,
      plugins: [embedWorkers],
    });
    site.scripts = { '/kit.js': outputFiles[0].text };
    for (const [name, path] of Object.entries({ ...WORKERS, ...workers })) {
      site.scripts[`/${name}.js`] = (await bundleWorker(path)).text;
    }
    await once(server.listen(0, '127.0.0.1'), 'listening');
    site.url = `http://localhost:${server.address().port}`;
  });
  after(() => server.close().closeAllConnections());
  return site;
}

/** Returns a function that runs another in a new page of its own browser, and gives its result. */
export function useStage(flags = [], options = {}) {
  const site = useSite({ 'faulty-writer': 'test/support/faulty-writer.ts' });
  const chrome = useBrowser(['--autoplay-policy=no-user-gesture-required', ...flags], options);

  /** `faults` is a query for faulty-writer.ts. */
  async function open(faults, path = '/') {
    const page = await chrome.open(site.url + path);
    // tsx names functions through a helper of its own.
    await page.evaluate('__name = (named) => named');
    if (faults) await page.evaluate(`kit.configure({ writerUrl: '/faulty-writer.js?${faults}' })`);
    return page;
  }
  async function faulty(faults, work, ...args) {
    const page = await open(faults);
    try {
      const result = await page.evaluate(work, ...args);
      assert.deepEqual(page.errors, []);
      return result;
    } finally {
      await page.close();
    }
  }
  return Object.assign((...args) => faulty('', ...args), { faulty, page: open, site, chrome });
}
