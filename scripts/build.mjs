// Writes everything that the exports map names into dist/.

import { exec } from 'node:child_process';
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { bundleWorker, embedWorkers, TARGET, WORKERS } from './workers.mjs';

const ENTRIES = [
  'runtime/index.ts',
  'runtime/engines/three.ts',
  'runtime/engines/pixi.ts',
  'components/index.ts',
  'components/react.ts',
  'components/vue.ts',
  'components/svelte.ts',
  'server/index.ts',
  'cli/main.ts',
  'cli/render/page.ts',
];
/** Each is built into the one module that imports it, which keeps it and its own dependencies out of users' installs. */
const INLINED = [
  'mediabunny',
  'tus-js-client',
  'stubborn-fs',
  'signal-exit',
  'content-disposition',
];
/** These are inside a worker, a module or the script for a tag, where a host's licence tools do not find them. */
// prettier-ignore
const EMBEDDED = [
  'mp4box', 'comlink', 'lit', 'idb-keyval', 'p-limit', 'yocto-queue',
  ...INLINED, 'js-base64', 'url-parse', 'querystringify', 'requires-port', 'stubborn-utils',
];

const run = (command) =>
  promisify(exec)(command).catch(({ stdout, stderr }) =>
    Promise.reject(new Error(stdout + stderr)),
  );

/** One file for each module, so that a host's bundler can leave out all that the host does not use. */
async function writeModules() {
  const options = {
    outdir: 'dist',
    outbase: '.',
    bundle: true,
    packages: 'external',
    external: ['framewell'],
    format: 'esm',
    target: TARGET,
  };
  const reach = {
    ...options,
    entryPoints: ENTRIES,
    metafile: true,
    write: false,
    plugins: [embedWorkers],
  };
  const modules = Object.keys((await build(reach)).metafile.inputs).filter(
    (path) => !path.includes(':'),
  );
  const keepImports = {
    name: 'keep-imports',
    setup: (bundler) =>
      bundler.onResolve({ filter: /./, namespace: 'file' }, ({ path, importer }) => {
        const isInlined = !importer || INLINED.includes(path) || importer.includes('node_modules');
        return isInlined && !isBuiltin(path) ? undefined : { path, external: true };
      }),
  };
  await build({
    ...options,
    packages: 'bundle',
    entryPoints: modules,
    plugins: [embedWorkers, keepImports],
  });
}

function writeScriptForTag() {
  return build({
    stdin: {
      contents: "export * from './runtime/index.ts'; export * from './components/index.ts';",
      resolveDir: '.',
    },
    outfile: 'dist/framewell.global.js',
    globalName: 'framewell',
    bundle: true,
    minify: true,
    target: TARGET,
    plugins: [embedWorkers],
  });
}

async function writeNotices() {
  const notices = EMBEDDED.map(async (name) => {
    const read = (file) => readFile(`node_modules/${name}/${file}`, 'utf8');
    const { version } = JSON.parse(await read('package.json'));
    const licence = (await readdir(`node_modules/${name}`)).find((file) =>
      /^licen[sc]e/i.test(file),
    );
    return `${name} ${version}, unchanged but for bundling. Its source is the npm package of that name.\n\n${await read(licence)}`;
  });
  await writeFile('dist/THIRD-PARTY-NOTICES.txt', (await Promise.all(notices)).join('\n\n'));
}

await rm('dist', { recursive: true, force: true });
await cp('runtime/record/cursors', 'dist/cursors', { recursive: true });
await Promise.all([
  run('npx tsc -p tsconfig.build.json'),
  run(
    'npx cem analyze --litelement --quiet --outdir dist --globs "components/video-*/video-{tab,picker,recorder}.ts"',
  ).then(nameBuiltModules),
  writeModules(),
  writeScriptForTag(),
  writeNotices(),
  ...Object.entries(WORKERS).map(async ([name, path]) =>
    writeFile(`dist/${name}.js`, (await bundleWorker(path)).text),
  ),
]);

/** The analyser names the sources. */
async function nameBuiltModules() {
  const path = 'dist/custom-elements.json';
  await writeFile(
    path,
    (await readFile(path, 'utf8')).replace(/"\/?(components\/.*?)\.[jt]s"/g, '"dist/$1.js"'),
  );
}
