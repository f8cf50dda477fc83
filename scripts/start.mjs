// Serves the demo, built afresh on every load, and beside it the conversion server if it can run.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { context } from 'esbuild';
import sirv from 'sirv';
import { register } from 'tsx/esm/api';
import { demoOptions } from './demo.mjs';

const { PORT, DATA = 'framewell-data' } = process.env;

register();
const { createVideoServer } = await import('../server/index.ts');
let videos;
try {
  videos = createVideoServer({ data: DATA, basePath: '/api' });
} catch (error) {
  if (error.code !== 'no-ffmpeg') throw error;
}

const demo = await context({
  ...demoOptions(videos ? '/api' : null),
  sourcemap: 'inline',
  write: false,
});
await demo.rebuild();

const files = sirv('demo', { dev: true });
const server = createServer({ requestTimeout: 0 }, (request, response) => {
  if (videos && request.url.startsWith('/api/')) return videos(request, response);
  if (request.url !== '/main.js') return files(request, response);
  demo.rebuild().then(
    ({ outputFiles }) =>
      response.setHeader('Content-Type', 'text/javascript').end(outputFiles[0].text),
    () => response.writeHead(500).end(),
  );
});
// The same port each time keeps the browser's library, which belongs to the origin.
const listen = (port) => once(server.listen(port, '127.0.0.1'), 'listening');
await listen(Number(PORT ?? 8000)).catch((error) => (PORT ? Promise.reject(error) : listen(0)));

console.log(
  `The demo is at http://localhost:${server.address().port}/\n` +
    (videos
      ? `Videos are converted by the server, and kept in ${DATA}.`
      : 'ffmpeg was not found, so videos are kept in the browser and not converted.'),
);
