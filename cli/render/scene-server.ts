import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import send from 'send';
import { messageOf } from '../../core/errors.js';

export const SCRIPT_NAME = 'framewell-render.js';
const PAGE_NAME = 'framewell-render.html';

export interface SceneServer {
  /** The page to open, and the script to import there. */
  page: string;
  script: string;
  /** Where the page posts what it makes. */
  address: string;
  /** The cookie without which no file is served. */
  cookie: { name: string; value: string; domain: string };
  /** The file that a URL stands for, or the URL. */
  fileAt(url: string): string;
  close(): void;
}

export const isPage = (scene: string): boolean => /^https?:|\.html?$/i.test(scene);

/**
 * A server on loopback that gives the render's browser, and nobody else, the scene's files: those
 * under the working folder if the scene is among them, and otherwise those beside it.
 */
export async function startSceneServer(
  scene: string,
  script: string,
  receive: (what: string, body: IncomingMessage) => Promise<void>,
): Promise<SceneServer> {
  const secret = randomUUID();
  const isRemote = /^https?:/.test(scene);
  const outside = (path: string): boolean =>
    path.split(sep).some((part) => part.startsWith('.')) || isAbsolute(path);
  const root = resolve(outside(relative('.', scene)) ? dirname(scene) : '.');
  const path = relative(root, scene).split(sep).map(encodeURIComponent).join('/');

  function handle(request: IncomingMessage, response: ServerResponse): unknown {
    const { pathname } = new URL(request.url!, origin);
    const [, first, what] = pathname.split('/');
    const known = request.headers.cookie?.includes(secret);
    if (first === secret) response.setHeader('Access-Control-Allow-Origin', '*');
    else if (!known || isRemote) return response.writeHead(403).end();

    if (first === secret && request.method === 'POST') {
      return receive(what, request).then(
        () => response.end(),
        (error: unknown) => response.writeHead(500).end(messageOf(error)),
      );
    }
    if (pathname.endsWith(SCRIPT_NAME))
      return response.setHeader('Content-Type', 'text/javascript').end(script);
    if (pathname.endsWith(PAGE_NAME))
      return response
        .setHeader('Content-Type', 'text/html')
        .end('<!doctype html><meta charset="utf-8"><body>');
    return send(request, pathname, { root }).pipe(response);
  }

  // ffmpeg may take any time over a frame.
  const server = createServer({ requestTimeout: 0 }, handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const beside = (name: string): string => new URL(name, `${origin}/${path}`).href;
  return {
    page: isRemote ? scene : isPage(scene) ? `${origin}/${path}` : beside(PAGE_NAME),
    script: isRemote ? `${origin}/${secret}/${SCRIPT_NAME}` : beside(SCRIPT_NAME),
    address: `${origin}/${secret}`,
    cookie: { name: 'framewell', value: secret, domain: '127.0.0.1' },
    fileAt: (url) =>
      url.startsWith(origin)
        ? relative('.', root + decodeURIComponent(new URL(url).pathname))
        : url,
    close: () => void server.close().closeAllConnections(),
  };
}
