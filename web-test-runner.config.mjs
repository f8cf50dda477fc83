import { writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { esbuildPlugin } from '@web/dev-server-esbuild';
import { defaultReporter } from '@web/test-runner';
import { chromeLauncher } from '@web/test-runner-chrome';
import * as commands from '@web/test-runner-commands/plugins';
import { launchOptions, WEBGPU_FLAGS } from './scripts/programs.mjs';
import { bundleWorker, EMBEDDERS, TARGET } from './scripts/workers.mjs';
import { videoServerCommand } from './test/support/video-server-command.mjs';
import { serveMedia } from './test/support/media-server.mjs';

/** Serves what scripts/workers.mjs embeds. `/x.ts?script` is a bundled worker as a script. */
const workers = {
  name: 'workers',
  resolveImport({ source, context }) {
    const [kind, path] = source.split(':');
    if (kind in EMBEDDERS) return `${posix.join(posix.dirname(context.path), path)}?embed=${kind}`;
  },
  async serve({ path, query }) {
    const [file, options] = [`.${path}`, { minify: false }];
    if ('script' in query) return { type: 'js', body: (await bundleWorker(file, options)).text };
    if (query.embed)
      return { type: 'js', body: (await EMBEDDERS[query.embed](file, options)).contents };
  },
};

/** Lets the examples import the package by its name, and takes two ready-made modules. */
const ALIASES = {
  framewell: '/runtime/index.ts',
  'framewell/three': '/runtime/engines/three.ts',
  'framewell/pixi': '/runtime/engines/pixi.ts',
  'pixi.js': '/node_modules/pixi.js/dist/pixi.mjs',
  mediabunny: '/node_modules/mediabunny/dist/bundles/mediabunny.mjs',
};

/** One word per test, for the totals of `npm test`. */
const words = {
  stop({ sessions }) {
    const testsIn = (suite) => (suite ? [...suite.tests, ...suite.suites.flatMap(testsIn)] : []);
    const results = sessions
      .flatMap((session) => testsIn(session.testResults))
      .map((test) => (test.skipped ? 'skipped' : test.passed ? 'passed' : 'failed'));
    if (process.env.TEST_REPORT) writeFileSync(process.env.TEST_REPORT, results.join('\n'));
  },
};

const flags = [
  '--autoplay-policy=no-user-gesture-required',
  '--enable-precise-memory-info',
  ...(process.env.WEBGPU ? WEBGPU_FLAGS : []),
];

export default {
  nodeResolve: { browser: true },
  // With more than one, pages are hidden and get no animation frames.
  concurrency: 1,
  testsFinishTimeout: 3_600_000,
  testFramework: { config: { timeout: 60_000 } },
  browsers: [chromeLauncher({ launchOptions: launchOptions(flags) })],
  reporters: [defaultReporter({ reportTestProgress: false }), words],
  filterBrowserLogs: ({ args }) => !/^Lit is in dev mode/.test(args[0]),
  middleware: [
    (context, next) => {
      if (!context.path.startsWith('/media/')) return next();
      context.respond = false;
      return serveMedia(context.req, context.res);
    },
  ],
  plugins: [
    workers,
    { name: 'aliases', resolveImport: ({ source }) => ALIASES[source] },
    esbuildPlugin({
      ts: true,
      target: TARGET,
      define: { 'process.env.SOAK': `'${process.env.SOAK}'` },
    }),
    videoServerCommand(),
    commands.sendKeysPlugin(),
    commands.sendMousePlugin(),
    commands.emulateMediaPlugin(),
    commands.setViewportPlugin(),
  ],
};
