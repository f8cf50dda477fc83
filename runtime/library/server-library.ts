import { FramewellError } from '../../core/errors.js';
import type { PageRequest, VideoPage, VideoRecord } from '../../core/video-record.js';
import { bindMethods } from '../bind-methods.js';
import { announceLibraryChange } from './changes.js';
import { nameFor, type AddOptions, type Library } from './library.js';
import type { VideoLocation } from './locate.js';
import { checked, headersOf, jsonOf, postFile, unreachable } from './server-requests.js';
import type { ServerLibraryOptions } from './server-requests.js';

const TIMEOUT_MS = 15_000;
/** Sending a smaller file again is as quick as resuming it. */
const RESUMABLE_FROM = 8 * 2 ** 20;

/** A library whose videos are stored and converted by a framewell server. */
export class ServerLibrary implements Library {
  readonly #videos: string;
  readonly #options: ServerLibraryOptions;

  /** `url` is the server's URL up to, and not including, `/videos`. */
  constructor(url: string | URL, options: ServerLibraryOptions = {}) {
    this.#videos = `${url.toString().replace(/\/$/, '')}/videos`;
    this.#options = options;
    bindMethods(this, ServerLibrary.prototype);
  }

  list({ search = '', cursor = '', limit = 50 }: PageRequest = {}): Promise<VideoPage> {
    const query = new URLSearchParams({ search, cursor, limit: String(limit) });
    return this.#json(`${this.#videos}?${query}`);
  }

  get(id: string): Promise<VideoRecord> {
    return this.#json(this.#urlOf(id));
  }

  add(file: Blob, options: AddOptions = {}): Promise<VideoRecord> {
    return this.#upload(file, options).finally(announceLibraryChange);
  }

  convert(id: string): Promise<VideoRecord> {
    const url = this.#urlOf(id, '/convert');
    return this.#json<VideoRecord>(url, 'POST').finally(announceLibraryChange);
  }

  async remove(id: string): Promise<void> {
    await this.#request(this.#urlOf(id), 'DELETE').finally(announceLibraryChange);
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
    const { convert = true } = options;
    const name = nameFor(file, options);
    const isLarge = file.size > RESUMABLE_FROM;
    if (isLarge && (await this.#json<{ resumable?: true }>(`${this.#videos}?limit=1`)).resumable) {
      const { uploadByTus } = await import('./tus-upload.js').catch((cause: unknown) =>
        Promise.reject(unreachable(cause)),
      );
      const endpoint = new URL(`${this.#videos}/uploads`, location.href).href;
      const recordOf = (id: string): Promise<VideoRecord> => this.get(id);
      return uploadByTus(file, { ...options, name, endpoint, server: this.#options, recordOf });
    }
    const query = new URLSearchParams({ name, convert: convert ? '1' : '0' });
    const response = await postFile(`${this.#videos}?${query}`, file, this.#options, options);
    return jsonOf(await checked(response));
  }

  #location(id: string, part: string, name: string): VideoLocation {
    const { headers, credentials } = this.#options;
    const source = this.#urlOf(id, part);
    return { source, name, fetch: headers || credentials ? this.#fetch : undefined };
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
    const sending = this.#fetch(url, { method, signal: AbortSignal.timeout(TIMEOUT_MS) });
    return checked(await sending.catch((cause: unknown) => Promise.reject(unreachable(cause))));
  }

  async #json<T>(url: string, method?: string): Promise<T> {
    return jsonOf(await this.#request(url, method));
  }
}
