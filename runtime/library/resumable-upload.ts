import { unlessAborted } from '../../core/abort.js';
import { isOutage } from '../../core/errors.js';
import { sleep } from '../../core/sleep.js';
import { isReadable } from '../../codec/read/bytes/byte-source.js';
import type { AddOptions, VideoRecord } from './library.js';
import {
  checked,
  sendWithProgress,
  unreachable,
  type UploadRequest,
  type ServerLibraryOptions,
} from './server-requests.js';

/** Each request carries at most this much, which bounds what a killed server loses. */
const PIECE_BYTES = 16 * 2 ** 20;
const STALL_MS = 30_000;
/** It gives up after this long with no progress. */
const PATIENCE_MS = 300_000;
const LONGEST_PAUSE_MS = 5000;

/** One file on its way to a server by tus. It can be sent again after it has given up, and then goes on. */
export class ResumableUpload {
  readonly #endpoint: string;
  readonly #server: ServerLibraryOptions;
  readonly #file: Blob;
  #url?: string;
  /** What the server has. Undefined until it has been asked again. */
  #offset?: number;

  constructor(endpoint: string, server: ServerLibraryOptions, file: Blob) {
    this.#endpoint = endpoint;
    this.#server = server;
    this.#file = file;
  }

  /** The upload stays on the server until `recordOf` has answered for the video that it became. */
  async send(
    options: AddOptions & { name: string },
    recordOf: (id: string) => Promise<VideoRecord>,
  ): Promise<VideoRecord> {
    const { signal = new AbortController().signal } = options;
    let progress = { offset: 0, at: Date.now() };
    try {
      for (;;) {
        try {
          const id = (await this.#step(options)).headers.get('Framewell-Video');
          if (id) return await recordOf(id).then((video) => (this.#discard(), video));
          if (this.#offset! > progress.offset) progress = { offset: this.#offset!, at: Date.now() };
        } catch (error) {
          const waited = Date.now() - progress.at;
          this.#offset = undefined;
          // A file that has changed on disk fails as a lost connection does.
          const passes = isOutage(error) && (await isReadable(this.#file));
          if (!passes || waited > PATIENCE_MS) throw error;
          await unlessAborted(sleep(Math.min(250 + waited / 4, LONGEST_PAUSE_MS)), signal);
        }
      }
    } finally {
      if (signal.aborted) this.#discard();
    }
  }

  async #step({
    name,
    convert = true,
    onProgress,
    signal,
  }: AddOptions & { name: string }): Promise<Response> {
    const [file, offset] = [this.#file, this.#offset];
    if (!this.#url) {
      const metadata = `name ${base64Of(name)},convert ${base64Of(String(convert))}`;
      const headers = { 'Upload-Length': String(file.size), 'Upload-Metadata': metadata };
      const created = await checked(
        await this.#request(this.#endpoint, { method: 'POST', headers, signal }),
      );
      this.#url = new URL(
        created.headers.get('Location')!,
        new URL(this.#endpoint, location.href),
      ).href;
      this.#offset = 0;
      return created;
    }
    const response = await this.#request(this.#url, {
      signal,
      ...(offset === undefined
        ? { method: 'HEAD', headers: {} }
        : {
            method: 'PATCH',
            headers: {
              'Upload-Offset': String(offset),
              'Content-Type': 'application/offset+octet-stream',
            },
            body: file.slice(offset, offset + PIECE_BYTES),
            onSent: (bytes) => onProgress?.((offset + bytes) / file.size),
            stallMs: STALL_MS,
          }),
    });
    if (response.status === 404 || response.status === 410) {
      this.#url = undefined;
      throw unreachable('the upload has expired');
    }
    this.#offset = Number((await checked(response)).headers.get('Upload-Offset'));
    if (this.#offset === file.size && !response.headers.has('Framewell-Video'))
      throw unreachable('the upload is not stored yet');
    return response;
  }

  #request(url: string, sending: UploadRequest): Promise<Response> {
    return sendWithProgress(url, this.#server, {
      ...sending,
      headers: { ...sending.headers, 'Tus-Resumable': '1.0.0' },
    });
  }

  /** One that stays on the server expires there. */
  #discard(): void {
    if (this.#url) this.#request(this.#url, { method: 'DELETE', headers: {} }).catch(() => {});
    this.#url = undefined;
  }
}

const base64Of = (text: string): string =>
  btoa(String.fromCharCode(...new TextEncoder().encode(text)));
