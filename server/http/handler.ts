import type { IncomingMessage, ServerResponse } from 'node:http';
import { FramewellError } from '../../core/errors.js';
import type { Log } from '../log.js';
import { ownerOf } from '../store/store.js';
import { checkSite, identify, type AccessOptions } from './access.js';
import { refusalOf, type Refusal } from './refusal.js';
import { routeAt, sendHealth, sendJson, type Services } from './routes.js';

export interface HandlerOptions extends AccessOptions {
  /** The path before `/videos`, as the handler sees it. Default: any path. */
  basePath?: string;
  /** Gets each line of the server's log. Default: prints to standard output. */
  log: Log;
}

/** Answers requests for its routes. Others go to `next`, or get a 404. */
export type Handler = (
  request: IncomingMessage,
  response: ServerResponse,
  next?: () => void,
) => void;

const PATH = /^(.*?)\/videos(?:\/([^/]+)(?:\/([^/]+))?)?\/?$/;
/** How long a refused client may go on sending, which a browser needs in order to see the answer. */
const LINGER_MS = 5000;

export function createHandler(opening: Promise<Services>, options: HandlerOptions): Handler {
  const basePath = options.basePath?.replace(/\/$/, '');

  return (request, response, next) => {
    const [path, ...search] = (request.url ?? '').split('?');
    const [, base, id, part] = PATH.exec(path) ?? [];
    const methods =
      base !== undefined && (basePath ?? base) === base ? routeAt(id, part) : undefined;
    if (!methods && next) return next();

    function refuse({ status, ...refusal }: Refusal): void {
      if (response.headersSent) return void response.destroy();
      sendJson(response, status, refusal);
      request.resume();
      setTimeout(() => request.complete || request.destroy(), LINGER_MS).unref();
    }

    async function answer(): Promise<void> {
      response.setHeader('X-Content-Type-Options', 'nosniff');
      response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
      // A load balancer has neither a token nor the server's name.
      if (methods && id === 'health' && !part) return sendHealth(response, await opening);
      // One browser may serve several users in turn.
      response.setHeader('Vary', `Origin, Authorization${options.authenticate ? ', Cookie' : ''}`);
      checkSite(request, response, options);
      if (!methods)
        throw new FramewellError(
          'not-found',
          'There is nothing here. The routes start at /videos.',
        );
      const allowed = Object.keys(methods).join(', ');
      const isPreflight =
        request.method === 'OPTIONS' &&
        ('access-control-request-method' in request.headers || !methods.OPTIONS);
      if (isPreflight) return preflight(request, response, allowed);

      const user = await identify(request, options);
      if (user === undefined) {
        response.setHeader('WWW-Authenticate', 'Bearer');
        return refuse({
          status: 401,
          code: 'refused',
          error: 'Sign in, or send the token as "Authorization: Bearer …".',
        });
      }
      const route =
        methods[request.method!] ?? (request.method === 'HEAD' ? methods.GET : undefined);
      if (!route) {
        response.setHeader('Allow', allowed);
        return refuse({ status: 405, code: 'bad-argument', error: `This route takes ${allowed}.` });
      }
      const query = new URLSearchParams(search.join('?'));
      await route({
        ...(await opening),
        request,
        response,
        query,
        part,
        key: { owner: ownerOf(user), id },
      });
    }

    answer().catch(
      (thrown: unknown) => request.socket.destroyed || refuse(refusalOf(thrown, options.log)),
    );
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
