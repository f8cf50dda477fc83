import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const FAR = { delayMs: 60, bytesPerMs: 50e6 / 8 / 1000 };
const PIECE_BYTES = 16 * 1024;
/** A timer that fires this late loses no bandwidth. */
const SLACK_MS = 3;

/**
 * Serves videos as a static host does, with ranges and a validator, and lets them be cached.
 * `/near/NAME` is plain loopback. `/far/NAME` adds 60 ms to each request, and shares 50 Mbit/s among them.
 */
export function staticHost(pathOf) {
  let linkFreeAt = 0;
  const host = { sent: 0, serve };

  async function* throttled(pieces) {
    for await (const piece of pieces) {
      const now = performance.now();
      linkFreeAt = Math.max(linkFreeAt, now - SLACK_MS) + piece.length / FAR.bytesPerMs;
      if (linkFreeAt > now) await sleep(linkFreeAt - now);
      host.sent += piece.length;
      yield piece;
    }
  }

  async function serve(request, response) {
    const [, distance, name] = new URL(request.url, 'http://localhost').pathname.split('/');
    const isFar = distance === 'far';
    const [path] = await Promise.all([pathOf(name), isFar && sleep(FAR.delayMs)]);
    const { size } = statSync(path);
    const headers = {
      'Accept-Ranges': 'bytes',
      'Cache-Control': 'max-age=3600',
      'Content-Type': 'video/mp4',
      ETag: `"${size}"`,
    };
    if (request.headers['if-none-match'] === headers.ETag)
      return response.writeHead(304, headers).end();
    const range = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
    const start = Number(range?.[1] ?? 0);
    const end = Math.min(size - 1, Number(range?.[2] || Infinity));
    if (range) headers['Content-Range'] = `bytes ${start}-${end}/${size}`;
    response.writeHead(range ? 206 : 200, { ...headers, 'Content-Length': end - start + 1 });
    const file = createReadStream(path, {
      start,
      end,
      highWaterMark: isFar ? PIECE_BYTES : 2 ** 18,
    });
    await pipeline(file, ...(isFar ? [throttled] : []), response).catch(() => {});
  }
  return host;
}
