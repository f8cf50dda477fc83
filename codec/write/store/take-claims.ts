// A stored take has one holder at a time among all tabs, so that nobody discards what another is
// uploading. A claim lasts until the take is discarded or its page goes.

import type { TakeFolder } from './take-folder.js';

interface Claim {
  /** Undefined for the page's own script. */
  holder?: object;
  /** Gives undefined if another tab has the take. */
  locking: Promise<(() => void) | undefined>;
}

/** This page's, by the take's id. */
const claims = new Map<string, Claim>();

/** Resolves with the function that lets a lock go, or with undefined if somebody holds it. */
export function holdLock(name: string): Promise<(() => void) | undefined> {
  return new Promise((held, refused) => {
    navigator.locks
      .request(name, { ifAvailable: true }, (lock) =>
        lock ? new Promise<void>((release) => held(release)) : held(undefined),
      )
      .catch(refused);
  });
}

/**
 * Gives whether the take is now the `holder`'s, which is an element or else the page's own script.
 * An element may take one over from that script, since it records through it.
 */
export async function claimTake(folder: TakeFolder, holder?: object): Promise<boolean> {
  const claim = claims.get(folder.id) ?? { locking: holdLock(folder.lock('using')) };
  claims.set(folder.id, claim);
  if (await claim.locking) return (claim.holder ??= holder) === holder;
  claims.delete(folder.id);
  return false;
}

/** Lets other holders and tabs have a take that this page holds. */
export async function releaseTake(take: { id: string }): Promise<void> {
  const claim = claims.get(take.id);
  claims.delete(take.id);
  (await claim?.locking)?.();
}

/** Whether anybody, in any tab, holds the take. */
export async function isClaimed(folder: TakeFolder): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  return held.some(({ name }) => name === folder.lock('using'));
}
