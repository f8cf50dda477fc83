import { setTimeout as sleep } from 'node:timers/promises';
import { ERRORS, type Lock, type Locker } from '@tus/server';
import type { Bucket } from '../bucket.js';

const RENEW_MS = 1500;
/** A lock that has not been renewed for this long was left by a killed server. */
const EXPIRY_MS = 8000;
const POLL_MS = 500;
const TIMEOUT_MS = 30_000;

/**
 * Locks that all servers share. A lock is an object that its holder keeps rewriting. A server that wants it writes a
 * second object, and the holder, whose client has most likely disconnected, then ends its request.
 */
export function s3Locker(bucket: Bucket): Locker {
  return { newLock: (id) => newLock(bucket, `${id.slice(bucket.prefix.length)}.lock`) };
}

function newLock(bucket: Bucket, name: string): Lock {
  const wanted = `${name}-wanted`;
  const released = new AbortController();
  let holding: Promise<boolean> | undefined;

  async function acquire(signal: AbortSignal): Promise<string> {
    const began = Date.now();
    let seen = { etag: '', at: began };
    for (let etag; ; await sleep(POLL_MS)) {
      if (signal.aborted || Date.now() > began + TIMEOUT_MS)
        throw Object.assign(new Error(), ERRORS.ERR_LOCK_TIMEOUT);
      const condition =
        Date.now() > seen.at + EXPIRY_MS ? { IfMatch: seen.etag } : ({ IfNoneMatch: '*' } as const);
      if ((etag = await bucket.write(name, crypto.randomUUID(), condition))) {
        if (seen.etag) await bucket.delete(wanted);
        return etag;
      }
      const { etag: theirs = 'none' } = (await bucket.read(name)) ?? {};
      if (theirs !== seen.etag) seen = { etag: theirs, at: Date.now() };
      await bucket.write(wanted, '');
    }
  }

  /** Renews the lock until it is released. Returns false if the lock was lost before that. */
  async function hold(first: string, requestRelease: () => unknown): Promise<boolean> {
    let etag: string | undefined = first;
    while (etag && (await sleep(RENEW_MS, true, released).catch(() => false))) {
      etag = await bucket
        .write(name, crypto.randomUUID(), { IfMatch: etag })
        .catch(() => undefined);
      if (!etag || (await bucket.read(wanted).catch(() => undefined))) requestRelease();
    }
    return etag !== undefined;
  }

  return {
    async lock(signal, requestRelease) {
      holding = hold(await acquire(signal), requestRelease);
    },
    async unlock() {
      released.abort();
      if (await holding) await bucket.delete(name);
    },
  };
}
