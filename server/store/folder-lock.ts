import * as fs from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { FramewellError } from '../../core/errors.js';
import { isDiskFull } from './durable.js';

/** A server touches its lock each second. One that has not been touched for 5 s is a killed server's. */
const TIMES = { update: 1000, stale: 5000, retries: { retries: 26, factor: 1, minTimeout: 250 } };

/** The library locks by making a folder, which a full disk refuses. An empty file needs no block. */
const LOCKING_BY_FILE = {
  ...fs,
  mkdir: (path: string, done: fs.NoParamCallback) => fs.writeFile(path, '', { flag: 'wx' }, done),
  rmdir: fs.unlink,
  rmdirSync: fs.unlinkSync,
};

/** Refusing these needs no wait for the lock. */
const heldHere = new Set<string>();

/** Makes this process a data folder's one server. */
export class FolderLock {
  readonly #folder: string;
  readonly #path: string;
  /** The library would let this signal end the process, where Node only fails the write. */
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

  /** Waits for a killed server's lock to lapse. `onLost` is called if the lock is removed or taken. */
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
