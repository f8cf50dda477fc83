// `import source from 'worker:./x.ts'` gives that worker as the text of one script. The kit starts
// it from a Blob, so that a host's bundler needs no set-up.

import { relative, resolve } from 'node:path';
import { build } from 'esbuild';

export const TARGET = 'es2022';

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
    bundler.onResolve({ filter: /^worker:/ }, ({ path, resolveDir }) => ({
      path: relative('.', resolve(resolveDir, path.slice('worker:'.length))),
      namespace: 'worker',
    }));
    bundler.onLoad({ filter: /./, namespace: 'worker' }, async ({ path }) => {
      const { text, inputs } = await bundleWorker(path);
      return { contents: text, loader: 'text', watchFiles: inputs.map((input) => resolve(input)) };
    });
  },
};
