import { openFile, type VideoFile } from '../../codec/read/video-file.js';
import { unlessAborted } from '../../core/abort.js';

import { libraryIdOf } from '../../core/video-record.js';
import { coded, locate, locateError, type Locator, type VideoLocation } from './locate.js';

export interface Lease {
  /** Rejects with a `FramewellError`. */
  readonly opening: Promise<VideoFile>;
  /** The file, if it was open already. */
  readonly file?: VideoFile;
  /** The file's own name, once it is open. */
  readonly name?: string;
  release(): void;
  /** Releases it as soon as somebody else leases the file, and at the latest after `ms`. */
  handOver(ms: number): void;
}

interface SharedFile {
  src: string;
  library?: Locator;
  opening: Promise<VideoFile>;
  file?: VideoFile;
  name?: string;
  users: number;
  stop: AbortController;
  /** Called at the next lease. */
  onLease?: () => void;
}

export const RECENT_FILES = 12;

const entries = new Set<SharedFile>();

/**
 * Opens an asset's `src`, sharing one open file among all players and elements. The caller releases the lease once.
 * With `fresh`, a file that is already open is read again, and later leases share the new one.
 */
export function leaseFile(src: string, from?: Locator, { fresh = false } = {}): Lease {
  const library = libraryIdOf(src) === undefined ? undefined : from;
  const known = entries.values().find((other) => other.src === src && other.library === library);
  if (fresh && known?.file) entries.delete(known);
  const entry = known && entries.has(known) ? known : open(src, library);
  entry.users++;
  entry.onLease?.();
  const release = (): void => {
    if (--entry.users === 0) entry.stop.abort();
  };
  return {
    opening: entry.opening,
    file: entry.file,
    get name() {
      return entry.name;
    },
    release,
    handOver(ms) {
      entry.onLease?.();
      const timer = setTimeout(() => entry.onLease!(), ms);
      entry.onLease = () => {
        clearTimeout(timer);
        entry.onLease = undefined;
        release();
      };
    },
  };
}

/** Waits for a lease's file. If that fails or is aborted, the lease is released. */
export async function fileOf(lease: Lease, signal?: AbortSignal): Promise<VideoFile> {
  try {
    return await unlessAborted(lease.opening, signal);
  } catch (error) {
    lease.release();
    throw error;
  }
}

/** Leases a video until `closed` aborts. */
export async function openUntil(
  src: string,
  library: Locator | undefined,
  closed: AbortSignal,
): Promise<VideoFile> {
  closed.throwIfAborted();
  const lease = leaseFile(src, library);
  closed.addEventListener('abort', () => lease.release());
  return unlessAborted(lease.opening, closed);
}

function open(src: string, library?: Locator): SharedFile {
  const stop = new AbortController();
  // Once the entry is forgotten, the next lease opens the file anew.
  const forget = (): boolean => entries.delete(entry);
  stop.signal.addEventListener('abort', forget);

  // The library has located this video before, so an unknown error from it now is treated as an outage.
  const relocate = (): Promise<VideoLocation> =>
    locate(src, library).catch((cause: unknown) => Promise.reject(coded(cause, 'network', src)));

  async function opening(): Promise<VideoFile> {
    try {
      const location = await locate(src, library);
      entry.name = location.name;
      const options = { ...location, signal: stop.signal };
      const file = await openFile(location.source, options, library && relocate);
      file.closed.addEventListener('abort', forget);
      stop.signal.addEventListener('abort', () => file.close());
      if (stop.signal.aborted) file.close();
      return (entry.file = file);
    } catch (cause) {
      forget();
      throw locateError(cause, src);
    }
  }

  const entry: SharedFile = { src, library, users: 0, stop, opening: opening() };
  entries.add(entry);
  return entry;
}

/** Keeps the videos that were named most recently open, so that coming back to one does not read its index again. */
export class RecentFiles {
  readonly #library?: Locator;
  /** The least recent comes first. */
  readonly #leases = new Map<string, Lease>();

  constructor(library?: Locator) {
    this.#library = library;
  }

  /** Starts to open the video if need be. A failure is reported to whoever leases it. */
  touch(src: string): void {
    const lease = this.#leases.get(src) ?? leaseFile(src, this.#library);
    if (!this.#leases.delete(src)) lease.opening.catch(() => {});
    this.#leases.set(src, lease);
    this.#keep(RECENT_FILES);
  }

  close(): void {
    this.#keep(0);
  }

  #keep(count: number): void {
    for (const [src, lease] of this.#leases) {
      if (this.#leases.size <= count) return;
      this.#leases.delete(src);
      lease.release();
    }
  }
}
