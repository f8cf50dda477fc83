import { unlessAborted } from '../../../core/abort.js';
import { FramewellError, messageOf } from '../../../core/errors.js';
import type { Bytes } from './byte-source.js';

export interface RequestOptions {
  /** Makes every request in place of the page's `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Sent with every request. */
  headers?: HeadersInit;
}

/** A response whose body has not been read yet. A caller that stops reading early must cancel it. */
export interface Reply {
  readonly status: number;
  readonly headers: Headers;
  /** The next chunk of the body, or undefined at its end. The caller owns its buffer. */
  next(): Promise<Bytes | undefined>;
  cancel(): void;
  /** Resolves once the body has been read, has failed or is cancelled. */
  readonly ended: Promise<void>;
}

const IDLE_TIMEOUT_MS = 10_000;

/** Sends one request. It fails if the server sends nothing for `IDLE_TIMEOUT_MS`. */
export async function request(
  { url, ...options }: RequestOptions & { url: string },
  { range, cache, signal: closed }: { range?: string; cache?: RequestCache; signal: AbortSignal },
): Promise<Reply> {
  const own = new AbortController();
  const signal = AbortSignal.any([closed, own.signal]);
  const withTimeout = async <T>(work: Promise<T>): Promise<T> => {
    const timer = setTimeout(() => own.abort(new Error('the server went silent')), IDLE_TIMEOUT_MS);
    return unlessAborted(work, signal).finally(() => clearTimeout(timer));
  };

  const headers = new Headers(options.headers);
  if (range) headers.set('Range', `bytes=${range}`);
  const send = options.fetch ?? fetch;
  // A plain object, so that a host's fetch can spread it into headers of its own.
  const init = { headers: Object.fromEntries(headers), signal, ...(cache && { cache }) };
  const response = await withTimeout(send(url, init));
  const body = response.body?.getReader();
  const reply: Reply = {
    status: response.status,
    headers: response.headers,
    async next() {
      const chunk = body && (await withTimeout(body.read())).value;
      // A host that makes its own Response may go on using the buffers in it.
      return response.type === 'basic' || response.type === 'cors' ? chunk : chunk?.slice();
    },
    cancel: () => own.abort(),
    ended: unlessAborted(body?.closed ?? Promise.resolve(), signal).catch(() => {}),
  };
  if (response.ok || response.status === 416) return reply;
  reply.cancel();
  throw statusError(url, response.status);
}

function statusError(url: string, status: number): Error {
  if (status === 404 || status === 410) {
    const message = `There is no file at ${withoutQuery(url)} (${status}). Check the address.`;
    return new FramewellError('not-found', message);
  }
  if (status >= 500 || status === 408 || status === 429) return new Error(`status ${status}`);
  return new FramewellError(
    'refused',
    `The server refused ${withoutQuery(url)} (${status}). Sign in, or send the headers that it needs.`,
  );
}

export function unreachable(url: string, cause: unknown): FramewellError {
  return new FramewellError(
    'network',
    `${withoutQuery(url)} could not be read (${messageOf(cause)}). Check the connection and, ` +
      'if the file is on another site, that its server allows this one (CORS).',
    { cause },
  );
}

/** Error messages reach screens and logs, so they leave out the URL's query, which may hold a token. */
export function withoutQuery(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return host ? `${protocol}//${host}${pathname}` : `a ${protocol} address`;
}
