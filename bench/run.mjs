// Runs the benchmarks and prints their tables. `npm run bench -- frames` runs one of them, and
// `--write` also puts the tables into docs/benchmarks.md.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { format } from 'prettier';
import { ensurePrograms } from '../scripts/programs.mjs';

const DOCS = 'docs/benchmarks.md';
const [chosen, ...filters] = process.argv.slice(2).filter((word) => !word.startsWith('--'));
const names = readdirSync('bench', { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== 'support')
  .map((entry) => entry.name);

await ensurePrograms();
for (const name of chosen ? [chosen] : names) {
  const { run } = await import(`./${name}/run.mjs`);
  const tables = await format(await run(filters), { parser: 'markdown' });
  console.log(`\n## ${name}\n\n${tables}`);
  if (!process.argv.includes('--write')) continue;
  const place = new RegExp(`(<!-- ${name} -->)[^]*?(<!-- /${name} -->)`);
  const docs = readFileSync(DOCS, 'utf8');
  writeFileSync(
    DOCS,
    docs.replace(place, (_, open, close) => `${open}\n\n${tables}\n${close}`),
  );
}
