// Opens the store and the queue that options name.

import { FramewellError } from '../codec/errors.js';
import type { Log } from './log.js';
import { optional } from './optional.js';
import { LocalQueue } from './queue/local-queue.js';
import type { Queue } from './queue/queue.js';
import { FolderStore, type Role } from './store/folder-store.js';
import type { Store } from './store/store.js';

export interface StoreOptions {
  /** The folder that holds all videos. It is created if need be. */
  data?: string;
  /** `s3://bucket` or `s3://bucket/prefix`, in place of a folder. */
  store?: string;
  /** The address of an S3-compatible service other than Amazon's. */
  endpoint?: string;
}

/** Wrong options, and a folder of another version, are refused at once. */
export function openStore(
  { data, store, endpoint }: StoreOptions,
  role: Role,
  log: Log,
): Promise<Store> {
  if (!data === !store)
    throw new FramewellError('bad-argument', 'Give either a data folder or a store.');
  if (endpoint && !store)
    throw new FramewellError('bad-argument', 'An endpoint needs a store, such as s3://videos.');
  if (!store) return FolderStore.open(data!, role, log);
  const loading = optional(
    'A store in S3',
    '@aws-sdk/client-s3 @aws-sdk/lib-storage',
    () => import('./store/s3-store.js'),
  );
  return loading.then(({ S3Store }) => S3Store.open(store, endpoint, log));
}

export async function openQueue(url: string | undefined, log: Log): Promise<Queue> {
  if (!url) return new LocalQueue();
  const { RedisQueue } = await optional(
    'A queue in Redis',
    'bullmq ioredis',
    () => import('./queue/redis-queue.js'),
  );
  return new RedisQueue(url, log);
}
