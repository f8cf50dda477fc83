import { execSync } from 'node:child_process';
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

export async function run() {
  execSync('npm run --silent build');
  const rows = [];
  for (const [name, contents, most] of HOSTS) {
    // With no tsconfig, the package's name means what it does to a host.
    const options = { bundle: true, minify: true, format: 'esm', write: false, tsconfigRaw: {} };
    const { outputFiles, metafile } = await build({
      stdin: { contents, resolveDir: '.' },
      ...{ ...options, splitting: true, outdir: '.', metafile: true },
    });
    const kilobytesOf = (pattern) =>
      Object.values(metafile.outputs)
        .map((output, n) => (pattern.test(output.entryPoint ?? '') ? outputFiles[n] : undefined))
        .reduce((sum, file) => sum + (file ? gzipSync(file.contents).length / 1000 : 0), 0);
    const [matroska, writer] = [/read-matroska/, /worker-source/].map(kilobytesOf);
    const size = kilobytesOf(/^/) - matroska - writer;
    rows.push([
      name,
      ...[size, matroska, writer].map((part) => (part ? `${part.toFixed(1)} kB` : '')),
      most ? `${most} kB` : '',
      most ? verdict(size <= most) : '',
    ]);
  }
  return table(
    [
      'Minified and gzipped, with workers',
      'At once',
      'For Matroska',
      'For writing',
      'At most at once',
      '',
    ],
    rows,
  );
}
