import { FramewellError } from '../../codec/errors.js';
import type { Failure } from '../../codec/outcome.js';
import { nameFor, type AddOptions, type Library } from './library.js';
import type { PageRequest, VideoPage, VideoRecord } from './library.js';
import type { VideoLocation } from './locate.js';

export interface ServerLibraryOptions {
  /** Sent with every request. A function is asked each time, so a token can be renewed. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  /** `'include'` sends cookies to a server on another origin. */
  credentials?: RequestCredentials;
}

const ANSWER_MS = 15_000;

/** The videos on a framewell server. */
export class ServerLibrary implements Library {
  readonly #videos: string;
  readonly #options: ServerLibraryOptions;

  /** `url` is the path before `/videos`. */
  constructor(url: string | URL, options: ServerLibraryOptions = {}) {
    this.#videos = `${url.toString().replace(/\/$/, '')}/videos`;
    this.#options = options;
  }

  list({ search = '', cursor = '', limit = 50 }: PageRequest = {}): Promise<VideoPage> {
    return this.#json(
      `${this.#videos}?${new URLSearchParams({ search, cursor, limit: String(limit) })}`,
    );
  }

  get(id: string): Promise<VideoRecord> {
    return this.#json(this.#urlOf(id));
  }

  async add(file: Blob, options: AddOptions = {}): Promise<VideoRecord> {
    const { convert = true, onProgress, signal } = options;
    const query = new URLSearchParams({
      name: nameFor(file, options),
      convert: convert ? '1' : '0',
    });
    const headers = await this.#headers();
    signal?.throwIfAborted();

    // fetch tells nothing of an upload's progress.
    const request = new XMLHttpRequest();
    const abort = (): void => request.abort();
    request.open('POST', `${this.#videos}?${query}`);
    request.withCredentials = this.#options.credentials === 'include';
    headers.set('Content-Type', 'application/octet-stream');
    headers.forEach((value, name) => request.setRequestHeader(name, value));
    request.upload.onprogress = ({ loaded }) => onProgress?.(loaded / file.size);
    signal?.addEventListener('abort', abort);
    await new Promise((resolve) => {
      request.onloadend = resolve;
      request.send(file);
    });
    signal?.removeEventListener('abort', abort);
    signal?.throwIfAborted();
    if (request.status === 0) throw unreachable();
    return jsonOf(await checked(new Response(request.responseText, { status: request.status })));
  }

  convert(id: string): Promise<VideoRecord> {
    return this.#json(this.#urlOf(id, '/convert'), 'POST');
  }

  async remove(id: string): Promise<void> {
    await this.#request(this.#urlOf(id), 'DELETE');
  }

  async poster(id: string): Promise<Blob> {
    return (await this.#request(this.#urlOf(id, '/poster'))).blob();
  }

  async locate(id: string): Promise<VideoLocation> {
    const { name, state, error } = await this.get(id);
    if (state !== 'ready')
      throw new FramewellError('not-ready', error ?? `"${name}" is not ready: it is ${state}.`);
    return this.#location(id, '/video', name);
  }

  async original(id: string): Promise<VideoLocation> {
    return this.#location(id, '/source', (await this.get(id)).name);
  }

  #location(id: string, part: string, name: string): VideoLocation {
    const { headers, credentials } = this.#options;
    return {
      source: this.#urlOf(id, part),
      name,
      fetch: headers || credentials ? this.#fetch : undefined,
    };
  }

  #urlOf(id: string, part = ''): string {
    if (!/^[\da-f]{64}$/.test(id)) throw new FramewellError('not-found', 'There is no such video.');
    return `${this.#videos}/${id}${part}`;
  }

  async #headers(): Promise<Headers> {
    const { headers } = this.#options;
    return new Headers(typeof headers === 'function' ? await headers() : headers);
  }

  readonly #fetch = async (url: string, init: RequestInit): Promise<Response> => {
    const headers = await this.#headers();
    new Headers(init.headers).forEach((value, name) => headers.set(name, value));
    return fetch(url, { ...init, headers, credentials: this.#options.credentials });
  };

  async #request(url: string, method = 'GET'): Promise<Response> {
    const sending = this.#fetch(url, { method, signal: AbortSignal.timeout(ANSWER_MS) });
    return checked(await sending.catch((cause: unknown) => Promise.reject(unreachable(cause))));
  }

  async #json<T>(url: string, method?: string): Promise<T> {
    return jsonOf(await this.#request(url, method));
  }
}

async function checked(response: Response): Promise<Response> {
  if (response.ok) return response;
  const { code, error } = (await response.json().catch(() => ({}))) as {
    code?: Failure['code'];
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

function jsonOf<T>(response: Response): Promise<T> {
  return response
    .json()
    .catch((cause: unknown) => Promise.reject(unreachable(cause))) as Promise<T>;
}

function unreachable(cause?: unknown): FramewellError {
  const message =
    'The video server cannot be reached. Check that it is running and allows this page.';
  return new FramewellError('network', message, { cause });
}
