import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { unescape } from 'node:querystring';
import send from 'send';
import { messageOf } from '../../core/errors.js';
import type { Job } from './job.js';
import type { Script } from './script.js';
import { PUBLIC_FOLDER } from './vite-conventions.js';

export const SCRIPT_NAME = 'framewell-render.js';
const PAGE_NAME = 'framewell-render.html';
const BLANK_PAGE = '<!doctype html><meta charset="utf-8"><body>';

export interface SceneServer {
  /** The URLs of the page to open and of the script to import there. */
  page: string;
  script: string;
  /** The base URL that the page posts frames and audio to. */
  postUrl: string;
  /** The cookie without which no file is served. */
  cookie: { name: string; value: string; domain: string };
  /** The path of the file that a URL of this server refers to. Any other URL is returned as it is. */
  fileAt(url: string): string;
  close(): void;
}

export const isPage = (scene: string): boolean => /^https?:|\.html?$/i.test(scene);

/**
 * Starts a loopback server that serves the scene's files to the render's browser only. It looks in the working folder
 * (or in the scene's folder, for a scene outside it), and then in the public folder.
 */
export async function startSceneServer(
  { scene, port = 0 }: Job,
  script: Script,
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
    const hasCookie = request.headers.cookie?.includes(secret);
    if (first === secret) response.setHeader('Access-Control-Allow-Origin', '*');
    else if (!hasCookie || isRemote) return response.writeHead(403).end();

    if (first === secret && request.method === 'POST') {
      return receive(what, request).then(
        () => response.end(),
        (error: unknown) => response.writeHead(500).end(messageOf(error)),
      );
    }
    if (pathname.endsWith(SCRIPT_NAME))
      return response.setHeader('Content-Type', 'text/javascript').end(script.text);
    if (pathname.endsWith(PAGE_NAME))
      return response.setHeader('Content-Type', 'text/html').end(BLANK_PAGE);
    const sendFile = (folder: string, file: string): unknown =>
      send(request, file, { root: folder }).pipe(response);
    const asset = script.assets.get(pathname);
    if (asset) return sendFile(dirname(asset), encodeURIComponent(basename(asset)));
    // Vite serves its page from the root, so a URL that is relative to the scene may also mean the public folder.
    const sceneDir = `/${path.replace(/[^/]*$/, '')}`;
    const inPublic = pathname.startsWith(sceneDir) ? pathname.slice(sceneDir.length) : pathname;
    const candidates = [
      [root, pathname],
      [PUBLIC_FOLDER, pathname],
      [PUBLIC_FOLDER, inPublic],
    ];
    const [folder, file] =
      candidates.find(([folder, file]) => existsSync(join(folder, unescape(file)))) ??
      candidates[0];
    return sendFile(folder, file);
  }

  // No timeout, since a request stays open for as long as ffmpeg takes to accept the frame.
  const server = createServer({ requestTimeout: 0 }, handle);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const beside = (name: string): string => new URL(name, `${origin}/${path}`).href;
  return {
    page: isRemote ? scene : isPage(scene) ? `${origin}/${path}` : beside(PAGE_NAME),
    script: isRemote ? `${origin}/${secret}/${SCRIPT_NAME}` : beside(SCRIPT_NAME),
    postUrl: `${origin}/${secret}`,
    cookie: { name: 'framewell', value: secret, domain: '127.0.0.1' },
    fileAt: (url) =>
      url.startsWith(origin)
        ? relative('.', root + decodeURIComponent(new URL(url).pathname))
        : url,
    close: () => void server.close().closeAllConnections(),
  };
}
