import { checkBrowser } from '../../codec/check-browser.js';
import type { FramewellError } from '../../core/errors.js';
import { discardStored, finishStored } from '../../codec/write/recording.js';
import { claimTake, isClaimed, releaseTake } from '../../codec/write/store/take-claims.js';
import { storageError, TakeFolder, type StoredTake } from '../../codec/write/store/take-folder.js';

/** A stored take whose file cannot be made now. It stays stored until it is discarded. */
export interface UnfinishedTake {
  readonly id: string;
  /** Undefined if even that cannot be read. */
  readonly name?: string;
  readonly error: FramewellError;
  readonly discard: () => Promise<void>;
}

export interface RecoverOptions {
  /** Also gives the takes that wait for the end of a `discard({ after })`. */
  expiring?: boolean;
  /** Told of each take whose file cannot be made. By default its error is reported as uncaught. */
  onUnfinished?: (take: UnfinishedTake) => void;
}

/**
 * Every stored take that has not been discarded, oldest first, except those that another tab or a
 * `<video-recorder>` is making or holds. This page holds them from now on.
 */
export function recoverTakes(options: RecoverOptions = {}): Promise<StoredTake[]> {
  return storedTakes((folder) => claimTake(folder), options);
}

/** Those that nobody holds, expiring or not. They stay free for anybody to claim. */
export function unclaimedTakes(
  onUnfinished: RecoverOptions['onUnfinished'],
): Promise<StoredTake[]> {
  const isFree = async (folder: TakeFolder): Promise<boolean> => !(await isClaimed(folder));
  return storedTakes(isFree, { expiring: true, onUnfinished });
}

/** Removes what was discarded for later, once its time has come. */
export async function removeExpired(): Promise<void> {
  for (const folder of await TakeFolder.all()) {
    const expiry = await folder.noted('expiry').catch(() => undefined);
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
    const header = await folder.noted('header').catch(() => undefined);
    const recover = async (): Promise<StoredTake | undefined> => {
      const expiry = await folder.noted('expiry');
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
