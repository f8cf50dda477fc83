// Runs the checks, the tests in the browser and the tests in Node, and ends on one line of totals.
// `npm test -- cursor timeline` runs only the test files with one of those words in their path.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, constants, setPriority } from 'node:os';
import { delimiter } from 'node:path';
import { ensurePrograms, otherFfmpegs } from './programs.mjs';

const FOLDERS = ['core', 'codec', 'runtime', 'components', 'server', 'cli', 'demo', 'test'];
/** Tests that run the built package. */
const NEED_BUILD = /^cli\/render\/(?!channels)|package|large/;
/** The soak runs these with each ffmpeg, whether they are slow or not. */
const USE_FFMPEG = /^server\/convert\/|^cli\/render\/(?!channels)/;
/** Tests that no clock can fail, and that so may share the machine. */
const UNHURRIED = {
  node: /^(server|cli)\/|package|manual|structure|^runtime\/(movie|export|capture)\/|bytes\//,
  browser:
    /^core\/|^codec\/(?!read\/(tuned-path|hardware))|^runtime\/(asset|library|sequence)\/|\.gpu\./,
};

const soak = process.argv.includes('--soak');
const words = process.argv.slice(2).filter((word) => word !== '--soak');
const totals = { passed: 0, failed: 0, skipped: 0 };
process.env.SOAK = soak ? '1' : '';

const isInSoak = (path) =>
  path.includes('.soak.') ||
  USE_FFMPEG.test(path) ||
  readFileSync(path, 'utf8').includes('support/soak.js');

const files = FOLDERS.flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`.replaceAll('\\', '/')),
)
  .filter((path) => path.endsWith('.test.ts') && (soak ? isInSoak(path) : !path.includes('.soak.')))
  .filter((path) => words.length === 0 || words.some((word) => path.includes(word)))
  .sort();

async function succeeds(command, env, priority) {
  const child = spawn(command, { shell: true, stdio: 'inherit', env: { ...process.env, ...env } });
  if (priority) setPriority(child.pid, priority);
  return (await once(child, 'close'))[0] === 0;
}

async function check(script, priority) {
  if (!(await succeeds(`npm run --silent ${script}`, {}, priority))) totals.failed++;
}

/** Runs a test command that leaves one word per test in a report. */
async function count(commandFor, env) {
  const report = `.cache/report-${crypto.randomUUID()}.txt`;
  const ok = await succeeds(commandFor(report), { ...env, TEST_REPORT: report });
  const results = readFileSync(report, { encoding: 'utf8', flag: 'a+' })
    .split(/\s+/)
    .filter(Boolean);
  rmSync(report);
  for (const result of results) totals[result]++;
  if (!ok && !results.includes('failed')) totals.failed++;
}

async function inNode(group, atOnce, env) {
  if (group.length === 0) return;
  const flags = `--import tsx --test --test-concurrency=${atOnce} --test-timeout=${soak ? 3_600_000 : 420_000}`;
  const spec = '--test-reporter=spec --test-reporter-destination=stdout';
  await count(
    (report) =>
      `node ${flags} ${spec} --test-reporter=./test/support/node-reporter.mjs --test-reporter-destination=${report} ${group.join(' ')}`,
    env,
  );
}

/** Files named *.gpu.test.ts get a browser with a WebGPU adapter. */
async function inBrowser(paths) {
  for (const gpu of [false, true]) {
    const group = paths.filter((path) => path.endsWith('.gpu.test.ts') === gpu);
    if (group.length > 0)
      await count(() => `npx wtr ${group.join(' ')}`, { WEBGPU: gpu ? '1' : '' });
  }
}

function filesFor(runner, { unhurried }) {
  return files
    .filter((path) => path.endsWith('.node.test.ts') === (runner === 'node'))
    .filter((path) => (!soak && UNHURRIED[runner].test(path)) === unhurried);
}

await ensurePrograms();
mkdirSync('.cache', { recursive: true });

const isWhole = words.length === 0 && !soak;
const builds = isWhole || files.some((path) => NEED_BUILD.test(path));
const atOnce = Math.min(4, availableParallelism() + 1);
await Promise.all([
  inBrowser(filesFor('browser', { unhurried: true })),
  Promise.resolve(builds && check('build')).then(() =>
    inNode(filesFor('node', { unhurried: true }), atOnce),
  ),
]);

// The remaining tests run in real time and mostly wait. The static checks use the processor time that they leave.
const staticChecks = (async () => {
  for (const script of isWhole ? ['typecheck', 'lint', 'docs -- --check'] : [])
    await check(script, constants.priority.PRIORITY_LOW);
})();
await inBrowser(filesFor('browser', { unhurried: false }));
await inNode(filesFor('node', { unhurried: false }), 1);

await staticChecks;

const withEachFfmpeg = soak ? files.filter((path) => USE_FFMPEG.test(path)) : [];
for (const folder of withEachFfmpeg.length > 0 ? otherFfmpegs() : []) {
  console.log(`\nWith ${folder}/ffmpeg:`);
  await inNode(withEachFfmpeg, 1, { PATH: folder + delimiter + process.env.PATH });
}

const skipped = totals.skipped > 0 ? `, ${totals.skipped} skipped` : '';
console.log(`\n${totals.passed} passed, ${totals.failed} failed${skipped}`);
process.exit(totals.failed > 0 || totals.passed === 0 ? 1 : 0);
