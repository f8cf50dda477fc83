// Opens the store, the queue and the tus server that the options name.

import { join } from 'node:path';
import { badArgument } from '../core/errors.js';
import type { S3Store } from './hosting/s3-store.js';
import type { ResumableUploads } from './http/routes.js';
import { loadOptional } from './load-optional.js';
import type { Log } from './log.js';
import { LocalQueue } from './queue/local-queue.js';
import type { Queue } from './queue/queue.js';
import { FolderStore, type Role } from './store/folder-store.js';
import type { Store } from './store/store.js';
import type { Videos } from './videos.js';

export interface StoreOptions {
  /** The folder that holds all videos. It is created if it does not exist. Give either this or `store`. */
  data?: string;
  /** An S3 bucket to keep videos in instead of a folder, as `s3://bucket` or `s3://bucket/prefix`. */
  store?: string;
  /** The URL of the S3-compatible service that holds `store`. Default: Amazon S3. */
  endpoint?: string;
}

/** Throws synchronously if the options are wrong, or if the folder was written by another version. */
export function openStore(
  { data, store, endpoint }: StoreOptions,
  role: Role,
  log: Log,
): Promise<Store> {
  if (!data === !store) throw badArgument('Give either a data folder or a store.');
  if (endpoint && !store) throw badArgument('An endpoint needs a store, such as s3://videos.');
  if (!store) return FolderStore.open(data!, role, log);
  const loading = loadOptional(
    'A store in S3',
    '@aws-sdk/client-s3 @aws-sdk/lib-storage',
    () => import('./hosting/s3-store.js'),
  );
  return loading.then((s3) => s3.S3Store.open(store, endpoint, log));
}

export async function openQueue(url: string | undefined, log: Log): Promise<Queue> {
  if (!url) return new LocalQueue();
  const { RedisQueue } = await loadOptional(
    'A queue in Redis',
    'bullmq ioredis',
    () => import('./hosting/redis-queue.js'),
  );
  return new RedisQueue(url, log);
}

export function openTus(
  store: Store,
  videos: Videos,
  keptSeconds: number,
  log: Log,
): Promise<ResumableUploads> {
  const inFolder = store instanceof FolderStore;
  const packages = `@tus/server @tus/${inFolder ? 'file' : 's3'}-store`;
  return loadOptional('Resumable uploads', packages, async () => {
    const { TusServer } = await import('./hosting/tus/tus-server.js');
    const uploads = inFolder
      ? import('./hosting/tus/folder-uploads.js').then(({ folderUploads }) =>
          folderUploads(join(store.root, 'uploads')),
        )
      : import('./hosting/tus/s3-uploads.js').then(({ s3Uploads }) =>
          s3Uploads((store as S3Store).bucket),
        );
    return new TusServer(videos, await uploads, keptSeconds, log);
  });
}
