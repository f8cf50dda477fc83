// A user's project, outside the checkout, with the package installed.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import sirv from 'sirv';
import { newFolder } from './folders.mjs';
import { numbersIn } from './inspect.mjs';
import { mediaPath } from './media.mjs';
import { numberDrawnIn, pixelsOf } from './pictures.js';

export const runIn = (cwd, program, ...args) =>
  promisify(execFile)(program, args, { cwd }).then(
    ({ stdout }) => stdout,
    ({ stdout, stderr }) => assert.fail(stdout + stderr),
  );

export const npmInstall = (project, ...packages) =>
  runIn(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...packages);

export async function install(what) {
  const project = newFolder();
  writeFileSync(`${project}/package.json`, '{ "type": "module" }');
  copyFileSync(await mediaPath('plain.mp4'), `${project}/intro.mp4`);
  await npmInstall(project, what);
  return project;
}

/** Serves a folder until the end of the test. `?strict` gets a strict Content-Security-Policy. */
export async function serve(test, folder) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    if (/\?strict|-worker\.js/.test(request.url))
      response.setHeader('Content-Security-Policy', "default-src 'self'");
    if (request.url === '/favicon.ico') response.end();
    else files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => server.close().closeAllConnections());
  return `http://localhost:${server.address().port}`;
}

export const numberIn = (source) => `((pixelsOf) => (${numberDrawnIn})(${source}))(${pixelsOf})`;

/** The README's first example works, and so does the manual's render in CI. */
export async function assertFirstSteps(test, project, chrome) {
  const [, contents] = /```js\n([^]*?)```/.exec(readFileSync('README.md', 'utf8'));
  await build({
    stdin: { contents, resolveDir: project },
    bundle: true,
    format: 'esm',
    outfile: `${project}/first.js`,
  });
  writeFileSync(
    `${project}/first.html`,
    '<canvas width="320" height="180"></canvas><script type="module" src="first.js"></script>',
  );
  const page = await chrome.open(`${await serve(test, project)}/first.html`);
  await page.waitForFunction(`${numberIn("document.querySelector('canvas')")} === 45`);
  await page.close();

  const manual = readFileSync('docs/render.md', 'utf8');
  writeFileSync(`${project}/scene.js`, /```ts\n([^]*?)```/.exec(manual)[1]);
  await npmInstall(project, ...manual.match(/^npm install (.*)/m)[1].split(' '));
  const inCi = await runIn(project, ...manual.match(/^npx .* --json$/m)[0].split(' '));
  assert.equal(JSON.parse(inCi.trim().split('\n').at(-1)).type, 'summary');
  assert.equal((await numbersIn(`${project}/frames.mp4`)).length, 6);
}
