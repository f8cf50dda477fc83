import assert from 'node:assert/strict';
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { resolve } from 'node:path';
import { before, describe, it } from 'node:test';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { newFolder } from './support/folders.mjs';
import { useBrowser } from './support/site.mjs';
import {
  assertFirstSteps,
  install,
  npmInstall,
  numberIn,
  runIn,
  serve,
} from './support/consumer-project.mjs';
import { SOAK } from './support/soak.js';

const isCustomElement = (tag) => tag.startsWith('video-');

describe('the package, installed in a new project', () => {
  const chrome = useBrowser();
  let project;
  let tarball;
  const at = (path) => `${project}/${path}`;

  before(async () => {
    // Packing the checkout itself would build it again, under the other tests' feet.
    const copy = newFolder();
    for (const name of ['dist', 'docs', 'hosting', 'README.md', 'CHANGELOG.md', 'LICENSE'])
      cpSync(name, `${copy}/${name}`, { recursive: true });
    writeFileSync(
      `${copy}/package.json`,
      JSON.stringify({ ...JSON.parse(readFileSync('package.json', 'utf8')), scripts: {} }),
    );
    tarball = `${copy}/${(await runIn(copy, 'npm', 'pack', '--silent')).trim()}`;
    project = await install(tarball);
    cpSync('test/hosts', project, { recursive: true });
  });

  function pageFor(script, type = 'module') {
    const name = `${crypto.randomUUID()}.html`;
    writeFileSync(
      at(name),
      `<!doctype html><body><script type="${type}" src="${script}"></script>`,
    );
    return name;
  }

  async function assertWorks(url) {
    const page = await chrome.open(url);
    await page.waitForFunction('window.result', { timeout: 30_000 });
    assert.deepEqual(
      [
        await page.evaluate(
          `Promise.resolve(result).then((seen) => (window.seen = seen).duration)`,
        ),
        await page.evaluate(numberIn('seen.frame')),
      ],
      [3, 45],
    );
    assert.deepEqual(
      page.errors.filter((line) => !line.includes('404')),
      [],
    );
    await page.close();
  }

  const bundle = (entry, options) =>
    build({ entryPoints: [at(entry)], bundle: true, format: 'esm', outdir: at('out'), ...options });

  it('installs at most 35 packages and 20 MB, and says what the optional parts need', async () => {
    const { packages } = JSON.parse(readFileSync(at('node_modules/.package-lock.json'), 'utf8'));
    const [kilobytes] = (await runIn(project, 'du', '-sk', 'node_modules')).split('\t');
    assert.ok(Object.keys(packages).length <= 35, Object.keys(packages).join());
    assert.ok(kilobytes * 1024 <= 20e6, `${kilobytes} kB`);
    const framewell = (line) => runIn(project, 'node_modules/.bin/framewell', ...line.split(' '));
    await assert.rejects(framewell('serve --store s3://videos'), /npm install @aws-sdk\/client-s3/);
    await assert.rejects(
      framewell('render bundled.js -o x.mp4'),
      /npm install puppeteer-core esbuild/,
    );
  });

  it('has a manual whose links all lead somewhere', () => {
    const root = at('node_modules/framewell');
    const pages = [
      'README.md',
      'CHANGELOG.md',
      ...readdirSync(`${root}/docs`).map((name) => `docs/${name}`),
    ];
    const proseOf = (path) =>
      readFileSync(path, 'utf8').replace(/```[^]*?```|`[^`\n]*[([][^`\n]*`/g, '');
    const anchorsOf = (path) =>
      [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    const broken = pages
      .filter((page) => page.endsWith('.md'))
      .flatMap((page) =>
        [...proseOf(`${root}/${page}`).matchAll(/\]\((?!https:)([^#)]*)#?([^)]*)\)/g)].flatMap(
          ([link, file, anchor]) => {
            const path = file ? resolve(root, page, '..', file) : `${root}/${page}`;
            return existsSync(path) && (!anchor || anchorsOf(path).includes(anchor))
              ? []
              : `${page} ${link}`;
          },
        ),
      );
    assert.deepEqual(broken, []);
  });

  it("runs the README's first example and the command", (t) =>
    assertFirstSteps(t, project, chrome));

  it('has types that check on TypeScript 5.9, also in Vue and Svelte', async () => {
    await npmInstall(project, 'typescript@5.9', 'vue@3', 'vue-tsc@3', 'svelte@5');
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: 'preserve',
      target: 'es2022',
      types: [],
    };
    const vueCompilerOptions = { strictTemplates: true };
    writeFileSync(
      at('tsconfig.json'),
      JSON.stringify({ compilerOptions, vueCompilerOptions, files: ['types.ts', 'App.vue'] }),
    );
    await runIn(project, 'node_modules/.bin/vue-tsc');
  });

  it('works in Vue', async (t) => {
    const { parse, compileScript } = await import('vue/compiler-sfc');
    const { descriptor } = parse(readFileSync(at('App.vue'), 'utf8'), {
      templateParseOptions: { isCustomElement },
    });
    const { content } = compileScript(descriptor, {
      id: 'app',
      inlineTemplate: true,
      genDefaultAs: 'App',
    });
    writeFileSync(
      at('vue.ts'),
      `${content}\nimport { createApp } from 'vue'; createApp(App).mount('body');`,
    );
    await bundle('vue.ts', {
      nodePaths: [resolve('node_modules')],
      define: { 'process.env.NODE_ENV': '"production"' },
    });
    await assertWorks(`${await serve(t, project)}/${pageFor('out/vue.js')}`);
  });

  it('works under esbuild, also with a strict Content-Security-Policy', async (t) => {
    await bundle('bundled.js', { splitting: true });
    for (const name of ['decode', 'write', 'matroska'])
      copyFileSync(at(`node_modules/framewell/dist/${name}-worker.js`), at(`${name}-worker.js`));
    const url = `${await serve(t, project)}/${pageFor('out/bundled.js')}`;
    for (const query of ['', '?strict']) await assertWorks(url + query);
  });

  if (SOAK)
    it('works under webpack', async (t) => {
      const stats = await promisify(webpack)({
        mode: 'production',
        optimization: { minimize: false },
        performance: false,
        context: project,
        entry: './bundled.js',
        output: { path: at('webpack') },
      });
      assert.ok(!stats.hasErrors() && !stats.hasWarnings(), String(stats));
      await assertWorks(`${await serve(t, project)}/${pageFor('webpack/main.js', '')}`);
    });

  if (SOAK)
    it('works under Vite, in development and built', async (t) => {
      const page = pageFor('/bundled.js');
      const config = { root: project, configFile: false, logLevel: 'error' };
      const server = await vite.createServer({
        ...config,
        optimizeDeps: { entries: [page] },
        server: { port: 0, host: '127.0.0.1', watch: null },
      });
      t.after(() => server.close());
      await assertWorks((await server.listen()).resolvedUrls.local[0] + page);
      await vite.build({
        ...config,
        build: { outDir: 'vite', rollupOptions: { input: at(page) } },
      });
      copyFileSync(at('intro.mp4'), at('vite/intro.mp4'));
      await assertWorks(`${await serve(t, at('vite'))}/${page}`);
    });

  it('works from a script tag on another origin', async (t) => {
    const elsewhere = (await serve(t, at('node_modules/framewell/dist'))).replace(
      'localhost',
      '127.0.0.1',
    );
    const use = `import { useEverything } from './use-everything.js'; window.result = useEverything(framewell);`;
    writeFileSync(
      at('tag.html'),
      `<body><script src="${elsewhere}/framewell.global.js"></script><script type="module">${use}</script>`,
    );
    await assertWorks(`${await serve(t, project)}/tag.html`);
  });

  if (SOAK)
    it('works in React 19, with typed JSX', async (t) => {
      mkdirSync(at('node_modules/@types'), { recursive: true });
      for (const name of ['react', 'react-dom', '@types/react', '@types/react-dom'])
        symlinkSync(resolve('node_modules', name), at(`node_modules/${name}`));
      const compilerOptions = {
        strict: true,
        noEmit: true,
        jsx: 'react-jsx',
        module: 'preserve',
        target: 'es2022',
      };
      writeFileSync(at('tsconfig.json'), JSON.stringify({ compilerOptions, files: ['react.tsx'] }));
      await Promise.all([runIn(project, resolve('node_modules/.bin/tsc')), bundle('react.tsx')]);
      await assertWorks(`${await serve(t, project)}/${pageFor('out/react.js')}`);
    });

  it('imports in Node, where it can do nothing and says so', async () => {
    const script = `for (const entry of ['/elements', '/elements/video-recorder', '/react', '/vue', '/svelte', '/server']) await import('framewell' + entry);
      const { problem, record } = await (await import('framewell')).capabilities();
      console.log(problem.code, record);`;
    assert.equal(
      await runIn(project, 'node', '--input-type=module', '-e', script),
      'unsupported-browser false\n',
    );
  });

  it('gives a host only what it uses', async () => {
    async function partsIn(contents) {
      const { metafile } = await build({
        stdin: { contents, resolveDir: project },
        bundle: true,
        format: 'esm',
        write: false,
        metafile: true,
      });
      const paths = Object.entries(Object.values(metafile.outputs)[0].inputs).flatMap(
        ([path, { bytesInOutput }]) => (bytesInOutput > 0 ? path : []),
      );
      return ['/lit', 'codec/write', 'dist/server', 'video-picker'].filter((part) =>
        paths.some((path) => path.includes(part)),
      );
    }
    assert.deepEqual(await partsIn("export { openVideo, Playback } from 'framewell'"), []);
    assert.deepEqual(await partsIn("import 'framewell/elements/video-tab'"), [
      '/lit',
      'codec/write',
    ]);
    assert.deepEqual(await partsIn("export * from 'framewell'; import 'framewell/elements'"), [
      '/lit',
      'codec/write',
      'video-picker',
    ]);
  });

  if (SOAK)
    it('passes publint and arethetypeswrong, and describes its elements', async () => {
      await Promise.all([
        runIn('.', 'npx', 'publint', 'run', tarball, '--strict'),
        runIn(
          '.',
          'npx',
          'attw',
          tarball,
          '--profile',
          'esm-only',
          '--entrypoints',
          ...'. elements elements/video-tab react vue svelte three pixi server'.split(' '),
        ),
      ]);
      const { modules } = JSON.parse(
        readFileSync(at('node_modules/framewell/dist/custom-elements.json'), 'utf8'),
      );
      const elements = modules
        .flatMap(({ declarations }) => declarations)
        .filter(({ tagName }) => tagName);
      assert.deepEqual(elements.map(({ tagName }) => tagName).sort(), [
        'video-picker',
        'video-recorder',
        'video-tab',
      ]);
      assert.ok(
        elements.every(
          ({ events, attributes, cssParts }) =>
            events.length * attributes.length * cssParts.length > 0,
        ),
      );
      assert.ok(modules.every(({ path }) => existsSync(at(`node_modules/framewell/${path}`))));
    });
});
