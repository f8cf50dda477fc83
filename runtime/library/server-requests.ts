import { unlessAborted } from '../../core/abort.js';
import { FramewellError, type ErrorCode } from '../../core/errors.js';
import type { AddOptions } from './library.js';

export interface ServerLibraryOptions {
  /** Sent with every request. A function is called before each request, so it can renew a token. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  /** `'include'` sends cookies to a server on another origin. Default: `'same-origin'`. */
  credentials?: RequestCredentials;
}

export async function headersOf({ headers }: ServerLibraryOptions): Promise<Headers> {
  return new Headers(typeof headers === 'function' ? await headers() : headers);
}

/** Uploads with XMLHttpRequest, since `fetch` reports no upload progress. Resolves for any HTTP status. */
export async function postFile(
  url: string,
  file: Blob,
  server: ServerLibraryOptions,
  { onProgress, signal }: AddOptions,
): Promise<Response> {
  const headers = await headersOf(server);
  signal?.throwIfAborted();
  const request = new XMLHttpRequest();
  request.open('POST', url);
  request.withCredentials = server.credentials === 'include';
  headers.set('Content-Type', 'application/octet-stream');
  headers.forEach((value, name) => request.setRequestHeader(name, value));
  request.upload.onprogress = ({ loaded }) => onProgress?.(loaded / file.size);
  const ended = new Promise((resolve) => (request.onloadend = resolve));
  request.send(file);
  await unlessAborted(ended, signal).finally(() => signal?.aborted && request.abort());
  if (request.status === 0) throw unreachable();
  return new Response(request.responseText || null, { status: request.status });
}

export async function checked(response: Response): Promise<Response> {
  if (response.ok) return response;
  const body: unknown = await response.json().catch(() => ({}));
  const { code, error } = body as { code?: ErrorCode; error?: string };
  if (code && error) throw new FramewellError(code, error);
  // The response is not from a framewell server. It may be from a proxy.
  if (response.status === 413)
    throw new FramewellError('too-large', 'The file is larger than the server takes.');
  if (response.status === 401 || response.status === 403)
    throw new FramewellError('refused', 'The server refused. Sign in again.');
  throw unreachable(`status ${response.status}`);
}

export function jsonOf<T>(response: Response): Promise<T> {
  return response
    .json()
    .catch((cause: unknown) => Promise.reject(unreachable(cause))) as Promise<T>;
}

export function unreachable(cause?: unknown): FramewellError {
  const message =
    'The video server cannot be reached. Check that it is running and allows this page.';
  return new FramewellError('network', message, { cause });
}
