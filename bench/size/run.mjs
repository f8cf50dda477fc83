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

/** Each chunk of a host's bundle, with its entry if it has one. */
async function chunksOf(contents) {
  // With no tsconfig, the package's name means what it does to a host.
  const options = { bundle: true, minify: true, format: 'esm', write: false, tsconfigRaw: {} };
  const splitting = { splitting: true, outdir: '.', metafile: true };
  const stdin = { contents, resolveDir: '.' };
  const { outputFiles, metafile } = await build({ stdin, ...options, ...splitting });
  return outputFiles.map(({ path, contents }) => ({
    entry: metafile.outputs[basename(path)].entryPoint ?? '',
    size: gzipSync(contents).length / 1000,
  }));
}

export async function run() {
  execSync('npm run --silent build');
  const rows = [];
  const addRow = (name, chunks, most) => {
    const size = chunks.reduce((sum, chunk) => sum + chunk.size, 0);
    const target = most ? [`${most} kB`, verdict(size <= most)] : ['', ''];
    rows.push([name, `${size.toFixed(1)} kB`, ...target]);
  };
  const isOnDemand = ({ entry }) => Object.values(ON_DEMAND).some((pattern) => pattern.test(entry));
  let chunks;
  for (const [name, contents, most] of HOSTS) {
    chunks = await chunksOf(contents);
    addRow(
      name,
      chunks.filter((chunk) => !isOnDemand(chunk)),
      most,
    );
  }
  for (const [name, pattern] of Object.entries(ON_DEMAND))
    addRow(
      `more, ${name}`,
      chunks.filter(({ entry }) => pattern.test(entry)),
    );
  return table(['Minified and gzipped, with workers', 'Size', 'At most', ''], rows);
}
