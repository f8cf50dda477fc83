import { execSync } from 'node:child_process';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { table, verdict } from '../support/tables.mjs';

const PLAYBACK = "export { openVideo, Playback } from 'framewell';";
const HOSTS = [
  ['`openVideo` and `Playback`', PLAYBACK, 80],
  ['and `<video-tab>`', `${PLAYBACK} import 'framewell/elements/video-tab';`, 120],
  ['`record` alone', "export { record } from 'framewell';"],
  ['everything', "export * from 'framewell'; import 'framewell/elements';"],
];

/** Chunks that a page loads only when it needs them, by their entries. */
const ON_DEMAND = {
  'at the first WebM or Matroska file': /read-matroska/,
  'at the first take, movie or export': /worker-source/,
  'at the first export': /run-export/,
  'at the first audio item': /audio-file/,
  'at the first resumable upload': /tus-upload/,
};

/** A host's bundle: the size of what a page loads at the start, and of what it adds to that for each on-demand entry. */
async function sizesOf(contents) {
  // With no tsconfig, the package's name means what it does to a host.
  const options = { bundle: true, minify: true, format: 'esm', write: false, tsconfigRaw: {} };
  const splitting = { splitting: true, outdir: '.', metafile: true };
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: '.' },
    ...options,
    ...splitting,
  });
  const withImports = (name) => [
    name,
    ...metafile.outputs[name].imports
      .filter(({ kind }) => kind === 'import-statement')
      .flatMap(({ path }) => withImports(path)),
  ];
  const chunksFor = (entry) =>
    new Set(
      withImports(
        Object.keys(metafile.outputs).find((name) => entry.test(metafile.outputs[name].entryPoint)),
      ),
    );
  const kilobytes = (chunks) =>
    outputFiles
      .filter(({ path }) => chunks.has(basename(path)))
      .reduce((sum, file) => sum + gzipSync(file.contents).length / 1000, 0);
  const first = chunksFor(/stdin/);
  return {
    first: kilobytes(first),
    more: (entry) => kilobytes(chunksFor(entry).difference(first)),
  };
}

export async function run() {
  execSync('npm run --silent build');
  const rows = [];
  const addRow = (name, size, most) => {
    const target = most ? [`${most} kB`, verdict(size <= most)] : ['', ''];
    rows.push([name, `${size.toFixed(1)} kB`, ...target]);
  };
  let sizes;
  for (const [name, contents, most] of HOSTS)
    addRow(name, (sizes = await sizesOf(contents)).first, most);
  for (const [name, entry] of Object.entries(ON_DEMAND)) addRow(`more, ${name}`, sizes.more(entry));
  return table(['Minified and gzipped, with workers', 'Size', 'At most', ''], rows);
}
