// Each take has a folder in OPFS. docs/formats.md describes what is in it.

import { FramewellError, messageOf } from '../../../core/errors.js';
import { MIME_TYPES, type Container, type WritePlan } from '../plan.js';

const ROOT = 'framewell-takes';
export const VERSION = 2;

/** The stored files that make up a finished file, when they are joined. */
export const PARTS: Record<Container, string[]> = {
  mp4: ['video.head', 'packets'],
  mkv: ['video.mkv'],
};

export interface Header extends WritePlan {
  version: number;
  /** In milliseconds since 1970. */
  started: number;
}

export interface Totals {
  /** How many video frames the file holds. */
  frames: number;
  /** The file's length, in seconds. */
  duration: number;
}

export interface Finished extends Totals {
  /** One for each container. */
  files: File[];
}

/** The small JSON files in a take's folder, by name. */
interface Notes {
  header: Header;
  /** Written once the video files are complete. */
  totals: Totals;
  /** When the take may be removed, in milliseconds since 1970. */
  expiry: number;
}

/** A finished take. It stays in the browser's storage until it is discarded. */
export interface StoredTake extends Totals {
  /** Identifies the take among the stored ones, in every tab and after a reload. */
  readonly id: string;
  /** When the recording began. */
  readonly started: Date;
  /** The video file. It can be read until the take is discarded. */
  readonly file: File;
  /** When the take will be removed. Set only if `recoverTakes` lists it after a `discard({ after })`. */
  readonly expires?: Date;
  /** Removes the take now, or `after` some seconds. Until then, `recoverTakes` lists it only with `expiring`. */
  readonly discard: (options?: { after?: number }) => Promise<void>;
}

export class TakeFolder {
  readonly id: string;

  static async all(): Promise<TakeFolder[]> {
    const ids = await stored(async () => Array.fromAsync((await root()).keys()));
    return ids.map((id) => new TakeFolder(id));
  }

  constructor(id: string = crypto.randomUUID()) {
    this.id = id;
  }

  /** The name of a lock that all tabs share. */
  lock(purpose: 'making' | 'finishing' | 'using'): string {
    return `${ROOT}/${this.id}/${purpose}`;
  }

  create(): Promise<FileSystemDirectoryHandle> {
    return stored(async () => (await root()).getDirectoryHandle(this.id, { create: true }));
  }

  expireAfter(seconds: number): Promise<void> {
    return this.writeJson('expiry', Date.now() + seconds * 1000);
  }

  /** Reads one of the JSON files. Undefined if it is missing, or empty because its write was interrupted. */
  async readJson<Name extends keyof Notes>(name: Name): Promise<Notes[Name] | undefined> {
    const text = await (await this.file(`${name}.json`))?.text();
    return text ? (JSON.parse(text) as Notes[Name]) : undefined;
  }

  /** Writes one of the JSON files, atomically. */
  writeJson<Name extends keyof Notes>(name: Name, value: Notes[Name]): Promise<void> {
    return stored(async () => {
      const writable = await (await this.#entry(`${name}.json`, true)).createWritable();
      await writable.write(JSON.stringify(value));
      await writable.close();
    });
  }

  file(name: string): Promise<File | undefined> {
    return stored(() => unlessMissing(this.#entry(name, false).then((entry) => entry.getFile())));
  }

  /** @internal Opens a file for writing, and empties it. Works only in a worker. The caller closes the handle. */
  open(name: string): Promise<FileSystemSyncAccessHandle> {
    return stored(async () => {
      const handle = await (await this.#entry(name, true)).createSyncAccessHandle();
      handle.truncate(0);
      return handle;
    });
  }

  /** The take's files and totals, or undefined if the files are not complete yet. */
  async finished(header: Header): Promise<Finished | undefined> {
    const totals = await this.readJson('totals');
    if (!totals) return undefined;
    const files = header.containers.map(async (container) => {
      // Version 1 stored an MP4 whole.
      const names = (await this.file(PARTS[container][0]))
        ? PARTS[container]
        : [`video.${container}`];
      return namedFile(
        await Promise.all(names.map(async (name) => (await this.file(name))!)),
        header,
        container,
      );
    });
    return { ...totals, files: await Promise.all(files) };
  }

  removeFile(name: string): Promise<void> {
    return stored(() => unlessMissing(this.#handle().then((folder) => folder.removeEntry(name))));
  }

  remove(): Promise<void> {
    return stored(async () =>
      unlessMissing((await root()).removeEntry(this.id, { recursive: true })),
    );
  }

  async #handle(): Promise<FileSystemDirectoryHandle> {
    return (await root()).getDirectoryHandle(this.id);
  }

  async #entry(name: string, create: boolean): Promise<FileSystemFileHandle> {
    return (await this.#handle()).getFileHandle(name, { create });
  }
}

export function namedFile(parts: Blob[], { name, started }: Header, container: Container): File {
  return new File(parts, `${name}.${container}`, {
    type: MIME_TYPES[container],
    lastModified: started,
  });
}

/** @internal Writes all of `bytes` or throws. On a full disk, a handle may either throw or write fewer bytes. */
export function writeAll(handle: FileSystemSyncAccessHandle, bytes: Uint8Array, at: number): void {
  try {
    if (handle.write(bytes, { at }) !== bytes.length)
      throw new DOMException('', 'QuotaExceededError');
  } catch (error) {
    throw storageError(error);
  }
}

export function storageError(cause: unknown): FramewellError {
  if (cause instanceof FramewellError) return cause;
  return (cause as Error).name === 'QuotaExceededError'
    ? new FramewellError(
        'disk-full',
        'The browser has no more room to record into. Free some disk space.',
      )
    : new FramewellError('storage-failed', `The browser's storage failed: ${messageOf(cause)}`, {
        cause,
      });
}

async function root(): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle(ROOT, { create: true });
}

function stored<T>(work: () => Promise<T>): Promise<T> {
  return work().catch((cause: unknown) => Promise.reject(storageError(cause)));
}

function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: Error) =>
    error.name === 'NotFoundError' ? undefined : Promise.reject(error),
  );
}
