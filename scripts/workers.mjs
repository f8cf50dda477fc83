// `import source from 'worker:./x.ts'` gives that worker as the text of one script. The kit starts
// it from a Blob, so that a host's bundler needs no set-up. `text:./x.svg` gives a file's text.

import { readFile } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { build } from 'esbuild';

export const TARGET = 'es2022';

export const WORKERS = {
  'decode-worker': 'codec/read/decode/worker.ts',
  'write-worker': 'codec/write/worker.ts',
};

export async function bundleWorker(path, { minify = true } = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [path],
    bundle: true,
    format: 'iife',
    target: TARGET,
    minify,
    // A worker is all side effects, whatever package.json says of the entries.
    ignoreAnnotations: true,
    write: false,
    metafile: true,
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

export const embedWorkers = {
  name: 'embed-workers',
  setup(bundler) {
    bundler.onResolve({ filter: /^(worker|text):/ }, ({ path: name, resolveDir }) => {
      const [namespace, path] = name.split(':');
      return { namespace, path: relative('.', resolve(resolveDir, path)) };
    });
    bundler.onLoad({ filter: /./, namespace: 'text' }, async ({ path }) => ({
      contents: await readFile(path),
      loader: 'text',
    }));
    bundler.onLoad({ filter: /./, namespace: 'worker' }, async ({ path }) => {
      const { text, inputs } = await bundleWorker(path);
      return { contents: text, loader: 'text', watchFiles: inputs.map((input) => resolve(input)) };
    });
  },
};
