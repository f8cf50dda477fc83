import { FramewellError, type ErrorCode } from '../../core/errors.js';

export interface ServerLibraryOptions {
  /** Sent with every request. A function is asked each time, so a token can be renewed. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  /** `'include'` sends cookies to a server on another origin. */
  credentials?: RequestCredentials;
}

export interface UploadRequest {
  method: string;
  headers: Record<string, string>;
  body?: Blob;
  onSent?: (bytes: number) => void;
  signal?: AbortSignal;
  /** Gives up on a body of which nothing has gone out for this long. */
  stallMs?: number;
}

export async function headersOf({ headers }: ServerLibraryOptions): Promise<Headers> {
  return new Headers(typeof headers === 'function' ? await headers() : headers);
}

/** A request that tells of its progress, which `fetch` does not. Any status resolves. */
export async function sendWithProgress(
  url: string,
  options: ServerLibraryOptions,
  sending: UploadRequest,
): Promise<Response> {
  const { method, body, onSent, signal, stallMs } = sending;
  const headers = await headersOf(options);
  signal?.throwIfAborted();
  const request = new XMLHttpRequest();
  const abort = (): void => request.abort();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const watch = (loaded: number): void => {
    clearTimeout(timer);
    if (stallMs && loaded < (body?.size ?? 0)) timer = setTimeout(abort, stallMs);
  };

  request.open(method, url);
  request.withCredentials = options.credentials === 'include';
  for (const [name, value] of Object.entries(sending.headers)) headers.set(name, value);
  headers.forEach((value, name) => request.setRequestHeader(name, value));
  request.upload.onprogress = ({ loaded }) => {
    watch(loaded);
    onSent?.(loaded);
  };
  signal?.addEventListener('abort', abort);
  watch(0);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(body);
  });
  clearTimeout(timer);
  signal?.removeEventListener('abort', abort);
  signal?.throwIfAborted();
  if (request.status === 0) throw unreachable();
  const answered = [...request.getAllResponseHeaders().matchAll(/^(.+?): (.*)$/gm)].map(
    ([, name, value]): [string, string] => [name, value],
  );
  return new Response(request.responseText || null, { status: request.status, headers: answered });
}

export async function checked(response: Response): Promise<Response> {
  if (response.ok) return response;
  const { code, error } = (await response.json().catch(() => ({}))) as {
    code?: ErrorCode;
    error?: string;
  };
  if (code && error) throw new FramewellError(code, error);
  // Something in between has answered, such as a proxy.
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
