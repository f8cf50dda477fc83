// Runs the checks, the tests in the browser and the tests in Node, and ends on one line of totals.
// `npm test -- cursor timeline` runs only the test files with one of those words in their path.

import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { ensurePrograms } from './programs.mjs';

const FOLDERS = ['codec', 'runtime', 'components', 'server', 'cli', 'test'];
const REPORT = '.cache/report.txt';

const soak = process.argv.includes('--soak');
const words = process.argv.slice(2).filter((word) => word !== '--soak');
const totals = { passed: 0, failed: 0, skipped: 0 };

const files = FOLDERS.flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`.replaceAll('\\', '/')),
)
  .filter((path) => path.endsWith('.test.ts') && path.includes('.soak.') === soak)
  .filter((path) => words.length === 0 || words.some((word) => path.includes(word)))
  .sort();

const succeeds = (command, env) =>
  spawnSync(command, { shell: true, stdio: 'inherit', env: { ...process.env, ...env } }).status ===
  0;

/** Runs a test command that leaves one word per test in the report. */
function count(command, env) {
  rmSync(REPORT, { force: true });
  const ok = succeeds(command, { ...env, TEST_REPORT: REPORT });
  const results = readFileSync(REPORT, { encoding: 'utf8', flag: 'a+' })
    .split(/\s+/)
    .filter(Boolean);
  for (const result of results) totals[result]++;
  if (!ok && !results.includes('failed')) totals.failed++;
}

await ensurePrograms();
mkdirSync('.cache', { recursive: true });

if (words.length === 0 && !soak) {
  for (const check of ['lint', 'typecheck', 'build']) {
    if (!succeeds(`npm run --silent ${check}`)) totals.failed++;
  }
}

// These run the built package.
if (words.length + Number(soak) > 0 && files.some((path) => /render\.|package|large/.test(path)))
  succeeds('npm run --silent build');

const inNode = files.filter((path) => path.endsWith('.node.test.ts'));
const inBrowser = files.filter((path) => !inNode.includes(path));
// Files named *.gpu.test.ts get a browser with a WebGPU adapter.
for (const gpu of [false, true]) {
  const group = inBrowser.filter((path) => path.endsWith('.gpu.test.ts') === gpu);
  if (group.length > 0) count(`npx wtr ${group.join(' ')}`, { WEBGPU: gpu ? '1' : '' });
}
if (inNode.length > 0) {
  const reporters = [
    '--test-reporter=spec --test-reporter-destination=stdout',
    `--test-reporter=./test/support/node-reporter.mjs --test-reporter-destination=${REPORT}`,
  ];
  count(
    `node --import tsx --test --test-concurrency=1 --test-timeout=${soak ? 3_600_000 : 300_000} ${reporters.join(' ')} ${inNode.join(' ')}`,
  );
}

const skipped = totals.skipped > 0 ? `, ${totals.skipped} skipped` : '';
console.log(`\n${totals.passed} passed, ${totals.failed} failed${skipped}`);
process.exit(totals.failed > 0 || totals.passed === 0 ? 1 : 0);
