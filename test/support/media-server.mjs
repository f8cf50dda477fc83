import { createReadStream, existsSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { decodedFrames } from './ffmpeg.mjs';
import { mediaPath } from './media.mjs';

const requestCounts = new Map();

/**
 * Serves `/media/NAME`. The query can ask for:
 * - `frames`: what ffmpeg decodes from it, as JSON;
 * - `whole`: no Range support, and with `whole=chunked` no length either;
 * - `drop=N`: the connection cut in the middle of all but every Nth reply;
 * - `token=T`: a 401 unless the Authorization header is T;
 * - `cors`: access from other origins, with no headers exposed.
 */
export async function serveMedia(request, response, pathOf = mediaPath) {
  const { pathname, searchParams: query } = new URL(request.url, 'http://localhost');
  const path = await pathOf(pathname.slice('/media/'.length));
  response.setHeader('Cache-Control', 'no-store');
  if (query.has('cors')) response.setHeader('Access-Control-Allow-Origin', '*');
  if (!existsSync(path)) return response.writeHead(404).end();
  if (query.has('frames'))
    return response.writeHead(200).end(JSON.stringify(await decodedFrames(path)));
  if (query.has('token') && request.headers.authorization !== query.get('token')) {
    return response.writeHead(401).end();
  }

  const { size } = statSync(path);
  const range = !query.has('whole') && /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
  const start = range ? Number(range[1]) : 0;
  const end = Math.min(size - 1, range && range[2] ? Number(range[2]) : Infinity);
  if (start > end) return response.writeHead(range ? 416 : 200).end();
  if (range) response.setHeader('Content-Range', `bytes ${start}-${end}/${size}`);
  if (query.get('whole') !== 'chunked') response.setHeader('Content-Length', end - start + 1);
  response.writeHead(range ? 206 : 200);

  const count = (requestCounts.get(request.url) ?? 0) + 1;
  requestCounts.set(request.url, count);
  if (count % Number(query.get('drop') ?? 1) === 0) {
    pipeline(createReadStream(path, { start, end }), response, () => {});
  } else {
    createReadStream(path, { start, end: Math.floor((start + end) / 2) })
      .on('end', () => setTimeout(() => response.destroy(), 10))
      .pipe(response, { end: false });
  }
}
