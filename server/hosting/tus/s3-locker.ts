import { setTimeout as sleep } from 'node:timers/promises';
import { ERRORS, type Lock, type Locker } from '@tus/server';
import type { Bucket } from '../bucket.js';

const RENEW_MS = 1500;
/** A lock that has not been renewed for this long was left by a killed server. */
const LAPSE_MS = 8000;
const LOOK_MS = 500;
const GIVE_UP_MS = 30_000;

/**
 * Locks that all servers share. A lock is an object that its holder keeps rewriting. A server that wants it writes a
 * second object, and the holder, whose client has most likely disconnected, then ends its request.
 */
export function s3Locker(bucket: Bucket): Locker {
  return { newLock: (id) => newLock(bucket, `${id.slice(bucket.prefix.length)}.lock`) };
}

function newLock(bucket: Bucket, name: string): Lock {
  const wish = `${name}-wanted`;
  const released = new AbortController();
  let holding: Promise<boolean> | undefined;

  async function acquire(signal: AbortSignal): Promise<string> {
    const began = Date.now();
    let seen = { etag: '', at: began };
    for (let etag; ; await sleep(LOOK_MS)) {
      if (signal.aborted || Date.now() > began + GIVE_UP_MS)
        throw Object.assign(new Error(), ERRORS.ERR_LOCK_TIMEOUT);
      const condition =
        Date.now() > seen.at + LAPSE_MS ? { IfMatch: seen.etag } : ({ IfNoneMatch: '*' } as const);
      if ((etag = await bucket.write(name, crypto.randomUUID(), condition))) {
        if (seen.etag) await bucket.delete(wish);
        return etag;
      }
      const { etag: theirs = 'none' } = (await bucket.read(name)) ?? {};
      if (theirs !== seen.etag) seen = { etag: theirs, at: Date.now() };
      await bucket.write(wish, '');
    }
  }

  /** Renews the lock until it is released. Returns false if the lock was lost before that. */
  async function hold(first: string, letGo: () => unknown): Promise<boolean> {
    let etag: string | undefined = first;
    while (etag && (await sleep(RENEW_MS, true, released).catch(() => false))) {
      etag = await bucket
        .write(name, crypto.randomUUID(), { IfMatch: etag })
        .catch(() => undefined);
      if (!etag || (await bucket.read(wish).catch(() => undefined))) letGo();
    }
    return etag !== undefined;
  }

  return {
    async lock(signal, letGo) {
      holding = hold(await acquire(signal), letGo);
    },
    async unlock() {
      released.abort();
      if (await holding) await bucket.delete(name);
    },
  };
}
