import * as fs from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { FramewellError } from '../../core/errors.js';
import { isDiskFull } from './durable.js';

/** A server touches its lock every second. A lock that is untouched for 5 s was left by a killed server. */
const TIMES = { update: 1000, stale: 5000, retries: { retries: 26, factor: 1, minTimeout: 250 } };

/** proper-lockfile locks by making a folder, which fails on a full disk. An empty file needs no disk block. */
const LOCKING_BY_FILE = {
  ...fs,
  mkdir: (path: string, done: fs.NoParamCallback) => fs.writeFile(path, '', { flag: 'wx' }, done),
  rmdir: fs.unlink,
  rmdirSync: fs.unlinkSync,
};

/** The folders that this process has locked. Opening one again is refused at once, without waiting for the lock. */
const heldHere = new Set<string>();

/** Makes this process a data folder's one server. */
export class FolderLock {
  readonly #folder: string;
  readonly #path: string;
  /** Without a listener, proper-lockfile lets SIGXFSZ end the process, whereas Node alone only fails the write. */
  readonly #ignore = (): void => {};
  #release?: Promise<() => Promise<void>>;
  #closing?: Promise<void>;

  /** Throws if this process has the folder already. The caller closes it. */
  constructor(folder: string) {
    this.#folder = folder;
    this.#path = join(folder, 'framewell.lock');
    if (heldHere.has(folder)) throw this.#inUse();
    heldHere.add(folder);
    process.on('SIGXFSZ', this.#ignore);
  }

  /** Waits for a killed server's lock to expire. `onLost` is called if the lock is later removed or taken over. */
  async acquire(onLost: () => void): Promise<void> {
    const options = { ...TIMES, lockfilePath: this.#path, fs: LOCKING_BY_FILE };
    this.#release = lock(this.#folder, { ...options, onCompromised: onLost });
    await this.#release.catch((error: NodeJS.ErrnoException) => {
      if (!isDiskFull(error)) throw error.code === 'ELOCKED' ? this.#inUse() : error;
      throw new FramewellError('disk-full', `The disk cannot hold even the empty ${this.#path}.`);
    });
  }

  close(): Promise<void> {
    // Releasing fails only for a lock that is not held.
    const releasing = async (): Promise<void> => (await this.#release)?.();
    return (this.#closing ??= releasing()
      .catch(() => {})
      .then(() => {
        heldHere.delete(this.#folder);
        process.off('SIGXFSZ', this.#ignore);
      }));
  }

  #inUse(): FramewellError {
    const message = `${this.#folder} is in use by another framewell server. If there is none, delete ${this.#path}.`;
    return new FramewellError('data-folder', message);
  }
}
