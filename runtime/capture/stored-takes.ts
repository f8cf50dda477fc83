import { checkBrowser } from '../../codec/check-browser.js';
import { isReadable } from '../../codec/read/bytes/byte-source.js';
import { discardStored, finishStored } from '../../codec/write/recording.js';
import { claimTake, isClaimed, releaseTake } from '../../codec/write/store/take-claims.js';
import { storageError, TakeFolder, type StoredTake } from '../../codec/write/store/take-folder.js';
import type { FramewellError } from '../../core/errors.js';

/** A stored take whose file cannot be made now. It stays stored until it is discarded. */
export interface UnfinishedTake {
  /** Identifies the take in the browser's storage. */
  readonly id: string;
  /** Undefined if even the name cannot be read. */
  readonly name?: string;
  /** Why the file cannot be made. */
  readonly error: FramewellError;
  /** Removes the take for good. */
  readonly discard: () => Promise<void>;
}

export interface RecoverOptions {
  /** Also gives the takes that were discarded with `after` and have not expired yet. Default: `false`. */
  expiring?: boolean;
  /** Called for each take whose file cannot be made. Default: its error is reported as uncaught. */
  onUnfinished?: (take: UnfinishedTake) => void;
}

/**
 * Gives every stored take that has not been discarded, oldest first, except those that another tab or a
 * `<video-recorder>` is making or holds. This page holds them from now on.
 */
export function recoverTakes(options: RecoverOptions = {}): Promise<StoredTake[]> {
  return storedTakes((folder) => claimTake(folder), options);
}

/** Gives the stored takes that nobody holds, without holding them. Call `holdTake` before using or discarding one. */
export function listTakes(options: RecoverOptions = {}): Promise<StoredTake[]> {
  return storedTakes(async (folder) => !(await isClaimed(folder)), options);
}

/**
 * Reserves a take for `holder`, any object, until the take is released or discarded or the page closes. Resolves with
 * `'held'`, with `'taken'` if another holder or tab has the take, or with `'gone'` if it has been discarded.
 */
export async function holdTake(
  take: StoredTake | UnfinishedTake,
  holder: object,
): Promise<'held' | 'taken' | 'gone'> {
  if (!(await claimTake(new TakeFolder(take.id), holder))) return 'taken';
  if (!('file' in take) || (await isReadable(take.file))) return 'held';
  await releaseTake(take);
  return 'gone';
}

/** Removes the takes whose `discard({ after })` delay has passed. */
export async function removeExpired(): Promise<void> {
  for (const folder of await TakeFolder.all()) {
    const expiry = await folder.readJson('expiry').catch(() => undefined);
    if (expiry && expiry < Date.now() && !(await isClaimed(folder)))
      await unlessBeingMade(folder, () => discardStored(folder)).catch(reportError);
  }
}

async function storedTakes(
  isAvailable: (folder: TakeFolder) => Promise<boolean>,
  { expiring = false, onUnfinished = ({ error }) => reportError(error) }: RecoverOptions,
): Promise<StoredTake[]> {
  checkBrowser('encode');
  await removeExpired();
  const takes = [];
  for (const folder of await TakeFolder.all()) {
    const header = await folder.readJson('header').catch(() => undefined);
    const recover = async (): Promise<StoredTake | undefined> => {
      const expiry = await folder.readJson('expiry');
      const isListed = !expiry || (expiring && header && !header.temporary);
      if (!isListed || !(await isAvailable(folder))) return undefined;
      const take = await finishStored(folder);
      if (!take) return void (await releaseTake(folder));
      return expiry ? { ...take, expires: new Date(expiry) } : take;
    };
    try {
      takes.push(await unlessBeingMade(folder, recover));
    } catch (error) {
      const discard = (): Promise<void> => discardStored(folder);
      onUnfinished({ id: folder.id, name: header?.name, error: storageError(error), discard });
    }
  }
  return takes.filter((take) => !!take).sort((a, b) => a.started.getTime() - b.started.getTime());
}

function unlessBeingMade<T>(folder: TakeFolder, work: () => Promise<T>): Promise<T | undefined> {
  const options = { mode: 'shared', ifAvailable: true } as const;
  return navigator.locks.request(folder.lock('making'), options, async (lock) =>
    lock ? work() : undefined,
  );
}
