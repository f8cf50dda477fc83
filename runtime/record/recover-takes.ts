import { checkBrowser } from '../../codec/check-browser.js';
import { finishStored } from '../../codec/write/recording.js';
import { TakeFolder, type StoredTake } from '../../codec/write/store/take-folder.js';

/**
 * Every stored take that has not been discarded, oldest first. One that was cut off is finished
 * first, and one that any tab is still making is left out.
 */
export async function recoverTakes(): Promise<StoredTake[]> {
  checkBrowser('encode');
  await removeExpired();
  const takes = [];
  for (const folder of await TakeFolder.all()) {
    const recover = async (): Promise<StoredTake | undefined> =>
      (await folder.noted('expiry')) ? undefined : finishStored(folder);
    // One that cannot be read stays stored, and must not keep the others from their owner.
    takes.push(await unlessBeingMade(folder, recover).catch(reportError));
  }
  return takes.filter((take) => !!take).sort((a, b) => a.started.getTime() - b.started.getTime());
}

/** Those of them whose page has gone. Any others are in the hands of whoever made them. */
export async function abandonedTakes(): Promise<StoredTake[]> {
  const takes = await recoverTakes();
  const { held = [] } = await navigator.locks.query();
  return takes.filter(
    ({ id }) => !held.some(({ name }) => name === new TakeFolder(id).lock('using')),
  );
}

/** Removes what was discarded for later, once its time has come. */
export async function removeExpired(): Promise<void> {
  for (const folder of await TakeFolder.all()) {
    const expiry = await folder.noted('expiry').catch(() => undefined);
    if (expiry && expiry < Date.now())
      await unlessBeingMade(folder, () => folder.remove()).catch(reportError);
  }
}

function unlessBeingMade<T>(folder: TakeFolder, work: () => Promise<T>): Promise<T | undefined> {
  const options = { mode: 'shared', ifAvailable: true } as const;
  return navigator.locks.request(folder.lock('making'), options, async (lock) =>
    lock ? work() : undefined,
  );
}
