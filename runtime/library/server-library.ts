import { FramewellError } from '../../core/errors.js';
import { bindMethods } from '../bind-methods.js';
import { announceChange } from './changes.js';
import { nameFor, type AddOptions, type Library } from './library.js';
import type { PageRequest, VideoPage, VideoRecord } from './library.js';
import type { VideoLocation } from './locate.js';
import { ResumableUpload } from './resumable-upload.js';
import { checked, headersOf, jsonOf, sendWithProgress, unreachable } from './server-requests.js';
import type { ServerLibraryOptions } from './server-requests.js';

const ANSWER_MS = 15_000;
/** A smaller file is as quickly sent again. */
const RESUMABLE_FROM = 8 * 2 ** 20;

/** The videos on a framewell server. */
export class ServerLibrary implements Library {
  readonly #videos: string;
  readonly #options: ServerLibraryOptions;
  /** So that trying a file again goes on where it gave up. */
  readonly #uploads = new WeakMap<Blob, ResumableUpload>();

  /** `url` is the path before `/videos`. */
  constructor(url: string | URL, options: ServerLibraryOptions = {}) {
    this.#videos = `${url.toString().replace(/\/$/, '')}/videos`;
    this.#options = options;
    bindMethods(this, ServerLibrary.prototype);
  }

  list({ search = '', cursor = '', limit = 50 }: PageRequest = {}): Promise<VideoPage> {
    return this.#json(
      `${this.#videos}?${new URLSearchParams({ search, cursor, limit: String(limit) })}`,
    );
  }

  get(id: string): Promise<VideoRecord> {
    return this.#json(this.#urlOf(id));
  }

  add(file: Blob, options: AddOptions = {}): Promise<VideoRecord> {
    return this.#upload(file, options).finally(announceChange);
  }

  convert(id: string): Promise<VideoRecord> {
    return this.#json<VideoRecord>(this.#urlOf(id, '/convert'), 'POST').finally(announceChange);
  }

  async remove(id: string): Promise<void> {
    await this.#request(this.#urlOf(id), 'DELETE').finally(announceChange);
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

  async #upload(file: Blob, options: AddOptions): Promise<VideoRecord> {
    const { convert = true, onProgress, signal } = options;
    const name = nameFor(file, options);
    if (
      file.size > RESUMABLE_FROM &&
      (await this.#json<{ resumable?: true }>(`${this.#videos}?limit=1`)).resumable
    ) {
      if (!this.#uploads.has(file))
        this.#uploads.set(
          file,
          new ResumableUpload(`${this.#videos}/uploads`, this.#options, file),
        );
      return this.#uploads.get(file)!.send({ ...options, name }, (id) => this.get(id));
    }
    const query = new URLSearchParams({ name, convert: convert ? '1' : '0' });
    const response = await sendWithProgress(`${this.#videos}?${query}`, this.#options, {
      method: 'POST',
      headers: { 'Content-Type': 'application/octet-stream' },
      body: file,
      onSent: (bytes) => onProgress?.(bytes / file.size),
      signal,
    });
    return jsonOf(await checked(response));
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

  readonly #fetch = async (url: string, init: RequestInit): Promise<Response> => {
    const headers = await headersOf(this.#options);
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
