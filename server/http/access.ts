import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { badArgument, FramewellError } from '../../core/errors.js';

export interface AccessOptions {
  /** A secret that clients send as `Authorization: Bearer …`. All who have it share one library. Default: none. */
  token?: string;
  /** Returns the id of the user who made a request, or null to refuse it. Each user has a library of their own. */
  authenticate?: (
    request: IncomingMessage,
  ) => string | null | undefined | Promise<string | null | undefined>;
  /** States that a proxy on this machine lets only your users through. They share one library. Default: `false`. */
  proxyAuthenticates?: boolean;
  /** Other sites whose pages may use the server, such as `https://editor.example`. Default: `[]`. */
  allowedOrigins?: string[];
  /**
   * The host names that the server answers to, besides `localhost` and IP addresses. A public name needs `token`,
   * `authenticate` or `proxyAuthenticates`. Default: `[]`.
   */
  allowedHosts?: string[];
}

export function isLoopback(address: string): boolean {
  return /^(localhost|(::ffff:)?127\.\d+\.\d+\.\d+|\[?::1\]?)$/.test(address);
}

const refused = (message: string): FramewellError => new FramewellError('refused', message);

function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

const hostnameOf = (host: string): string => parseUrl(`http://${host}`)?.hostname ?? '';

const isLocalName = (host: string): boolean =>
  isLoopback(hostnameOf(host)) || hostnameOf(host).endsWith('.localhost');

export function checkAccessOptions(options: AccessOptions): void {
  const {
    token,
    authenticate,
    proxyAuthenticates,
    allowedOrigins = [],
    allowedHosts = [],
  } = options;
  if (token === '') throw badArgument('The token is empty.');
  const publicName = allowedHosts.find((name) => !isLocalName(name));
  if (publicName && token === undefined && !authenticate && proxyAuthenticates !== true) {
    throw badArgument(
      `Anyone who reaches ${publicName} could list, upload and delete videos. Set token (--token) or ` +
        'authenticate. If your proxy lets only your users through, set proxyAuthenticates (--proxy-authenticates).',
    );
  }
  const wrong = allowedOrigins.find((origin) => !parseUrl(origin)?.host);
  if (wrong === undefined) return;
  throw badArgument(`"${wrong}" is not an origin such as https://editor.example.`);
}

/** Refuses requests from other sites' pages, and sets the CORS headers for the sites that are allowed. */
export function checkSite(
  request: IncomingMessage,
  response: ServerResponse,
  options: AccessOptions,
): void {
  const { allowedOrigins = [], allowedHosts = [] } = options;
  const { host = '', origin, 'sec-fetch-site': site } = request.headers;

  // A page can have its own name resolve to this machine, and would then count as the same origin.
  const hostname = hostnameOf(host);
  const named = allowedHosts.some((name) => hostnameOf(name) === hostname);
  if (!named && hostname !== 'localhost' && !isIP(hostname.replace(/^\[|\]$/g, ''))) {
    throw refused(
      'The server does not answer to this host name. Add it to allowedHosts (--allow-host).',
    );
  }

  if (
    origin !== undefined &&
    allowedOrigins.some((allowed) => new URL(allowed).origin === origin)
  ) {
    response.setHeader('Access-Control-Allow-Credentials', 'true');
    return allowOrigin(response, origin);
  }
  // `framewell render` serves its page from a random port on 127.0.0.1. Such a page gets no cookies through, and nothing without the token.
  if (options.token !== undefined && /^http:\/\/127\.0\.0\.1:\d+$/.test(origin ?? ''))
    return allowOrigin(response, origin!);
  // Sec-Fetch-Site is right even behind a proxy that rewrites Host. A tag or a link sends no Origin.
  const ours = site
    ? site === 'same-origin' || site === 'none'
    : !origin || parseUrl(origin)?.host === host;
  if (!ours)
    throw refused(
      'Pages of this origin may not use the server. Add it to allowedOrigins (--allow-origin).',
    );
}

function allowOrigin(response: ServerResponse, origin: string): void {
  response.setHeader('Access-Control-Allow-Origin', origin);
  response.setHeader('Access-Control-Expose-Headers', 'Content-Range, Content-Disposition, ETag');
}

/** The user who made a request: '' where all share one library, and undefined if the request is not authenticated. */
export async function identify(
  request: IncomingMessage,
  { token, authenticate, proxyAuthenticates }: AccessOptions,
): Promise<string | undefined> {
  if (token !== undefined) {
    const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
    const sent = /^Bearer (.*)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
    if (!timingSafeEqual(digest(sent), digest(token))) return undefined;
  }
  if (authenticate) {
    const user: unknown = await authenticate(request);
    // Anything else, such as a user object, would put all users into one folder.
    if (user && typeof user !== 'string')
      throw new TypeError("authenticate must return the user's id as a string.");
    return (user as string | null | undefined) || undefined;
  }
  if (token !== undefined) return '';
  const isFromHere = isLoopback(request.socket.remoteAddress ?? '');
  if (isFromHere && (proxyAuthenticates === true || !isRelayed(request))) return '';
  throw refused(
    'Without a token or an authenticate function, the server answers only its own machine, and a proxy there only with proxyAuthenticates (--proxy-authenticates).',
  );
}

/** Whether anything in a request shows that a proxy has passed it on. */
function isRelayed({ headers, httpVersion, socket }: IncomingMessage): boolean {
  const { host = '' } = headers;
  return (
    Object.keys(headers).some((name) => /^(x-forwarded-|(forwarded|via|x-real-ip)$)/.test(name)) ||
    !isLocalName(host) ||
    // Left to itself nginx speaks HTTP/1.0, and its $host has no port. A client may send it any name.
    httpVersion === '1.0' ||
    (!/:\d+$/.test(host) && socket.localPort !== 80 && socket.localPort !== 443)
  );
}
