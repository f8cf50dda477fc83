// `import source from 'worker:./x.ts'` gives that worker as the text of one script. The kit starts
// it from a Blob, so that a host's bundler needs no set-up. `text:./x.svg` gives a file's text, and
// `wat:./x.wat` a WebAssembly module's bytes.

import { readFile } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { build } from 'esbuild';
import wabt from 'wabt';

export const TARGET = 'es2022';

export const WORKERS = {
  'decode-worker': 'codec/read/worker/worker.ts',
  'matroska-worker': 'codec/read/matroska/worker.ts',
  'write-worker': 'codec/write/worker.ts',
};

/** The boxes that codec/read/mp4/prune.ts lets through to mp4box. */
const USED_BOXES =
  'moov mvhd trak tkhd edts elst mdia mdhd hdlr minf stbl stts ctts stss stsc stsz stz2 stco co64 mvex trex moof traf tfhd tfdt trun';

/** mp4box registers some 280 kinds of box, which keeps all of them in a bundle. This leaves out the others, and its writers. */
const usedBoxesOnly = {
  name: 'used-boxes-only',
  setup: (bundler) =>
    bundler.onLoad({ filter: /mp4box.dist.*mjs$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8'))
        .replace(/^\t(\w+): \(\) => \w+,?$/gm, (line, name) =>
          USED_BOXES.split(' ').includes(name.replace(/Box$/, '')) ? line : '',
        )
        // The kit only reads.
        .replace(/^\t(write|print|save)\w*\(.*\) \{\n[^]*?^\t\}$/gm, '')
        // A bundler takes a static block for a side effect, and not a static field.
        .replace(
          /static \{\s+this\.(fourcc|uuid|grouping_type) = (".*");\s+\}/g,
          'static $1 = $2;',
        ),
    })),
};

export async function bundleWorker(path, { minify = true } = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [path],
    bundle: true,
    format: 'iife',
    target: TARGET,
    minify,
    write: false,
    metafile: true,
    plugins: [embedWorkers, usedBoxesOnly],
  });
  return {
    text: outputFiles[0].text,
    inputs: Object.keys(metafile.inputs).map((input) => resolve(input.replace(/^\w+:/, ''))),
  };
}

/** The module that each kind of import stands for, and the files that it is made of. */
export const EMBEDDERS = {
  async worker(path, options) {
    const { text, inputs } = await bundleWorker(path, options);
    return { contents: `export default ${JSON.stringify(text)}`, watchFiles: inputs };
  },
  text: async (path) => ({
    contents: `export default ${JSON.stringify(await readFile(path, 'utf8'))}`,
  }),
  async wat(path) {
    const { buffer } = (await wabt()).parseWat(path, await readFile(path, 'utf8')).toBinary({});
    return { contents: `export default new Uint8Array([${buffer}])` };
  },
};

export const embedWorkers = {
  name: 'embed',
  setup(bundler) {
    for (const [namespace, embed] of Object.entries(EMBEDDERS)) {
      bundler.onResolve({ filter: new RegExp(`^${namespace}:`) }, ({ path, resolveDir }) => ({
        path: relative('.', resolve(resolveDir, path.slice(namespace.length + 1))),
        namespace,
      }));
      bundler.onLoad({ filter: /./, namespace }, ({ path }) => embed(path));
    }
  },
};
