// Writes everything that the exports map names into dist/.

import { execSync } from 'node:child_process';
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { bundleWorker, embedWorkers, TARGET, WORKERS } from './workers.mjs';

const ENTRIES = {
  index: 'runtime/index.ts',
  server: 'server/index.ts',
  cli: 'cli/main.ts',
  'render-page': 'cli/render/page.ts',
  three: 'runtime/engines/three.ts',
  pixi: 'runtime/engines/pixi.ts',
  elements: 'components/index.ts',
  'elements/video-picker': 'components/video-picker/index.ts',
  'elements/video-recorder': 'components/video-recorder/index.ts',
  'elements/video-tab': 'components/video-tab/index.ts',
};
/** These are inside the workers' text, where a host's licence tools do not find them. */
const EMBEDDED = ['mp4box', 'comlink', 'mediabunny'];

await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: ENTRIES,
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  packages: 'external',
  external: ['framewell'],
  format: 'esm',
  target: TARGET,
  plugins: [embedWorkers],
});
for (const [name, path] of Object.entries(WORKERS)) {
  await writeFile(`dist/${name}.js`, (await bundleWorker(path)).text);
}
await cp('runtime/record/cursors', 'dist/cursors', { recursive: true });
const notices = EMBEDDED.map(async (name) => {
  const read = (file) => readFile(`node_modules/${name}/${file}`, 'utf8');
  const { version } = JSON.parse(await read('package.json'));
  return `${name} ${version}, unchanged. Its source is the npm package of that name.\n\n${await read('LICENSE')}`;
});
await writeFile('dist/THIRD-PARTY-NOTICES.txt', (await Promise.all(notices)).join('\n\n'));
execSync('npx tsc -p tsconfig.build.json', { stdio: 'inherit' });
