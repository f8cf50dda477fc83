import { createStore, del, get, set, values, type UseStore } from 'idb-keyval';
import { FramewellError, messageOf } from '../../core/errors.js';
import { foldName } from '../../core/video-record.js';
import type { PageRequest, VideoPage, VideoRecord } from '../../core/video-record.js';
import { bindMethods } from '../bind-methods.js';
import { announceLibraryChange } from './changes.js';
import { describeVideo, type VideoSummary } from './describe-video.js';
import { nameFor, type AddOptions, type Library } from './library.js';
import type { VideoLocation } from './locate.js';

/** A record as it is stored. */
interface StoredRecord extends Partial<VideoSummary> {
  version: 1;
  id: string;
  name: string;
  size: number;
  /** When it was added, in milliseconds since 1970. The list is sorted by this. */
  added: number;
  error?: string;
}

const CHUNK_BYTES = 8 * 1024 * 1024;

const toHex = (byte: number): string => byte.toString(16).padStart(2, '0');

/**
 * Videos kept in this browser, with no server: files in OPFS, records in IndexedDB. It converts
 * nothing, so a video is ready if `openVideo` opens it, and has failed if not.
 */
export class BrowserLibrary implements Library {
  readonly #name: string;
  readonly #records: UseStore;

  /** Libraries with different names are separate. */
  constructor(name = 'default') {
    this.#name = `framewell-library-${encodeURIComponent(name)}`;
    this.#records = createStore(this.#name, 'videos');
    bindMethods(this, BrowserLibrary.prototype);
  }

  async list({ search = '', cursor, limit = 50 }: PageRequest = {}): Promise<VideoPage> {
    const wanted = foldName(search);
    const sortKeyOf = ({ added, id }: StoredRecord): string => `${added}-${id}`;
    const entries = (await values<StoredRecord>(this.#records))
      .filter(({ name }) => foldName(name).includes(wanted))
      .filter((entry) => !cursor || sortKeyOf(entry) < cursor)
      .sort((a, b) => (sortKeyOf(a) < sortKeyOf(b) ? 1 : -1));
    const next = entries.length > limit ? sortKeyOf(entries[limit - 1]) : null;
    return { videos: entries.slice(0, limit).map(recordOf), next };
  }

  async get(id: string): Promise<VideoRecord> {
    return recordOf(await this.#entry(id));
  }

  async add(file: Blob, options: AddOptions = {}): Promise<VideoRecord> {
    const { convert = true, onProgress, signal } = options;
    if (file.size === 0) throw new FramewellError('empty-file', 'The file is empty.');
    if (!isSecureContext) {
      const message = 'Videos can only be kept on a secure page. Use https or localhost.';
      throw new FramewellError('insecure-page', message);
    }
    const hashes: ArrayBuffer[] = [];
    await eachChunk(file, signal, async (chunk, part) => {
      hashes.push(await crypto.subtle.digest('SHA-256', await chunk.arrayBuffer()));
      onProgress?.(part / 2);
    });
    // WebCrypto cannot hash a stream (https://github.com/w3c/webcrypto/issues/73), so this hashes the chunks' hashes.
    const digest = await crypto.subtle.digest('SHA-256', await new Blob(hashes).arrayBuffer());
    const id = [...new Uint8Array(digest)].map(toHex).join('');

    await this.#exclusively(id, async () => {
      if (await get(id, this.#records)) return;
      await this.#write(id, file, options);
      const name = nameFor(file, options);
      const entry: StoredRecord = { version: 1, id, name, size: file.size, added: Date.now() };
      await set(id, entry, this.#records);
    });
    onProgress?.(1);
    // Asks the browser not to clear the library when it runs short of room.
    void navigator.storage.persist?.();
    return convert ? this.convert(id) : this.get(id);
  }

  convert(id: string): Promise<VideoRecord> {
    return this.#exclusively(id, async () => {
      const entry = await this.#entry(id);
      if (entry.info) return recordOf(entry);
      const outcome = await describeVideo(await this.#file(id)).catch((error: unknown) => ({
        error: messageOf(error),
      }));
      const described = { ...entry, error: undefined, ...outcome };
      await set(id, described, this.#records);
      return recordOf(described);
    });
  }

  remove(id: string): Promise<void> {
    return this.#exclusively(id, async () => {
      await this.#entry(id);
      await del(id, this.#records);
      await (await this.#folder()).removeEntry(id);
    });
  }

  async poster(id: string): Promise<Blob> {
    return (await this.#ready(id)).poster;
  }

  async locate(id: string): Promise<VideoLocation> {
    await this.#ready(id);
    return this.original(id);
  }

  async original(id: string): Promise<VideoLocation> {
    const { name } = await this.#entry(id);
    return { source: await this.#file(id), name };
  }

  async #entry(id: string): Promise<StoredRecord> {
    const entry = await get<StoredRecord>(id, this.#records);
    if (entry) return entry;
    const message = 'There is no such video in this browser. It may have been deleted.';
    throw new FramewellError('not-found', message);
  }

  async #ready(id: string): Promise<VideoSummary> {
    const { info, poster, name, error } = await this.#entry(id);
    if (info && poster) return { info, poster };
    throw new FramewellError('not-ready', error ?? `"${name}" is not ready: it is kept.`);
  }

  async #folder(): Promise<FileSystemDirectoryHandle> {
    const root = await navigator.storage.getDirectory();
    return root.getDirectoryHandle(this.#name, { create: true });
  }

  async #file(id: string): Promise<File> {
    return (await (await this.#folder()).getFileHandle(id)).getFile();
  }

  /** The file appears whole or not at all. */
  async #write(id: string, file: Blob, { signal, onProgress }: AddOptions): Promise<void> {
    const folder = await this.#folder();
    const target = await (await folder.getFileHandle(id, { create: true })).createWritable();
    try {
      await eachChunk(file, signal, (chunk, part) =>
        target.write(chunk).then(() => onProgress?.(0.5 + part / 2)),
      );
      await target.close();
    } catch (error) {
      await target.abort().catch(() => {});
      await folder.removeEntry(id);
      if ((error as Error).name !== 'QuotaExceededError') throw error;
      const message = 'The browser has no room for the video. Delete some first.';
      throw new FramewellError('disk-full', message);
    }
  }

  /** Makes a change to one video under a lock, since other tabs share the library, and then announces it. */
  #exclusively<T>(id: string, work: () => Promise<T>): Promise<T> {
    return navigator.locks.request(`${this.#name}/${id}`, work).finally(announceLibraryChange);
  }
}

async function eachChunk(
  file: Blob,
  signal: AbortSignal | undefined,
  use: (chunk: Blob, partDone: number) => Promise<void>,
): Promise<void> {
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    const end = Math.min(file.size, start + CHUNK_BYTES);
    await use(file.slice(start, end), end / file.size);
    signal?.throwIfAborted();
  }
}

function recordOf({ id, name, size, info, error, warning }: StoredRecord): VideoRecord {
  const state = info ? 'ready' : error ? 'failed' : 'kept';
  const problems = { error: error ?? null, ...(warning && { warning }) };
  return { id, name, state, progress: info ? 1 : 0, ...problems, info: info ?? null, size };
}
