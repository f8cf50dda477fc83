import type { IncomingMessage, ServerResponse } from 'node:http';
import { FramewellError, messageOf, type ErrorCode } from '../../codec/errors.js';
import { isDiskFull } from '../job.js';
import { ownerOf } from '../store/folder-store.js';
import type { Videos } from '../videos.js';
import { checkSite, identify, type AccessOptions } from './access.js';
import { ROUTES, sendJson } from './routes.js';

export interface HandlerOptions extends AccessOptions {
  /** The path before `/videos`, as the handler sees it. By default any path will do. */
  basePath?: string;
  log: (line: string) => void;
}

/** Answers requests for its routes. Others go to `next`, or get a 404. */
export type Handler = (
  request: IncomingMessage,
  response: ServerResponse,
  next?: () => void,
) => void;

const STATUSES: Partial<Record<ErrorCode, number>> = {
  'bad-argument': 400,
  'empty-file': 400,
  refused: 403,
  'not-found': 404,
  'not-ready': 409,
  'too-large': 413,
  'disk-full': 507,
};
const PATH = /^(.*?)\/videos(?:\/([^/]+)(\/[a-z]+)?)?\/?$/;
/** How long a refused client may go on sending, which a browser needs in order to see the answer. */
const LINGER_MS = 5000;

export function createHandler(videos: Videos, options: HandlerOptions): Handler {
  const basePath = options.basePath?.replace(/\/$/, '');

  return (request, response, next) => {
    const [path, ...search] = (request.url ?? '').split('?');
    const [, base, id, part = ''] = PATH.exec(path) ?? [];
    const methods =
      base !== undefined && (basePath ?? base) === base
        ? ROUTES[id ? `/ID${part}` : '']
        : undefined;
    if (!methods && next) return next();

    function refuse(status: number, code: ErrorCode, error: string): void {
      if (response.headersSent) return void response.destroy();
      sendJson(response, status, { code, error });
      request.resume();
      setTimeout(() => request.complete || request.destroy(), LINGER_MS).unref();
    }

    async function answer(): Promise<void> {
      response.setHeader('X-Content-Type-Options', 'nosniff');
      response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
      // One browser may serve several users in turn.
      response.setHeader('Vary', `Origin, Authorization${options.authenticate ? ', Cookie' : ''}`);
      checkSite(request, response, options);
      if (!methods)
        throw new FramewellError(
          'not-found',
          'There is nothing here. The routes start at /videos.',
        );
      const allowed = Object.keys(methods).join(', ');
      if (request.method === 'OPTIONS') return preflight(request, response, allowed);

      const user = await identify(request, options);
      if (user === undefined) {
        response.setHeader('WWW-Authenticate', 'Bearer');
        return refuse(401, 'refused', 'Sign in, or send the token as "Authorization: Bearer …".');
      }
      const route = methods[request.method === 'HEAD' ? 'GET' : request.method!];
      if (!route) {
        response.setHeader('Allow', allowed);
        return refuse(405, 'bad-argument', `This route takes ${allowed}.`);
      }
      const query = new URLSearchParams(search.join('?'));
      await route({ request, response, query, videos, key: { owner: ownerOf(user), id } });
    }

    answer().catch((thrown: unknown) => {
      if (request.socket.destroyed) return;
      if (thrown instanceof FramewellError)
        return refuse(STATUSES[thrown.code] ?? 500, thrown.code, thrown.message);
      if (isDiskFull(thrown)) return refuse(507, 'disk-full', "The server's disk is full.");
      options.log(`A request failed: ${JSON.stringify(messageOf(thrown))}`);
      refuse(500, 'server-failed', 'The server failed. Its log says why.');
    });
  };
}

function preflight(request: IncomingMessage, response: ServerResponse, methods: string): void {
  response.writeHead(204, {
    'Access-Control-Allow-Methods': methods,
    'Access-Control-Allow-Headers': request.headers['access-control-request-headers'] ?? '',
    'Access-Control-Max-Age': 600,
  });
  response.end();
}
