import { setTimeout as sleep } from 'node:timers/promises';
import { FramewellError, messageOf } from '../core/errors.js';
import { checkFfmpeg } from './ffmpeg/check-ffmpeg.js';
import { checkAccessOptions } from './http/access.js';
import { createHandler, type Handler, type HandlerOptions } from './http/handler.js';
import type { Services } from './http/routes.js';
import { conversionJob } from './job.js';
import { limitsWith, type Limits } from './limits.js';
import { printLine, type Log } from './log.js';
import { openQueue, openStore, openTus, type StoreOptions } from './open-backends.js';
import type { Queue } from './queue/queue.js';
import type { Store } from './store/store.js';
import { Videos } from './videos.js';

/** The options of `createVideoServer`. */
export interface VideoServerOptions extends Partial<HandlerOptions>, StoreOptions {
  /** A Redis URL, `redis://…`, through which the server hands conversions to workers. Default: none, so the server converts. */
  queue?: string;
  /** Whether the server also takes resumable uploads, by the tus protocol. Default: `false`. */
  resumable?: boolean;
  /** Limits on uploads, conversions and storage. A limit that is left out keeps its default. */
  limits?: Partial<Limits>;
  /** How many threads a conversion uses. Default: the number of cores less one. */
  threads?: number;
}

/** A request handler for `node:http`, Express or Fastify. */
export interface VideoServer extends Handler {
  /** Resolves once the store is open. Rejects if that fails or a package is missing. Requests wait for it. */
  readonly ready: Promise<void>;
  /** Stops the running conversions, which run again at the next start, and unlocks the data folder. */
  close(): Promise<void>;
}

/** How often lost jobs and expired uploads are looked for. */
const MAINTENANCE_MS = 15_000;

/** Makes a request handler that accepts uploads, converts them to MP4 and serves them. */
export function createVideoServer(options: VideoServerOptions): VideoServer {
  const { threads, log = printLine } = options;
  const limits = limitsWith(options.limits);
  checkAccessOptions(options);
  if (!options.queue) checkFfmpeg();
  const opened = openStore(options, options.queue ? 'server' : 'alone', log);
  const closing = new AbortController();
  let store: Store | undefined;
  let queue: Queue | undefined;

  async function open(): Promise<Services> {
    store = await opened;
    queue = await openQueue(options.queue, log);
    const videos = new Videos(store, queue, limits);
    const services: Services = { videos };
    if (options.resumable)
      services.resumable = await openTus(store, videos, limits.uploadSeconds, log);
    if (!options.queue) {
      await videos.requeue();
      queue.work(conversionJob(store, { limits, threads, log }));
    }
    void runMaintenance(services, options.queue !== undefined, closing.signal, log);
    return services;
  }

  const opening = open();
  async function close(): Promise<void> {
    closing.abort();
    await opening.catch(() => {});
    await queue?.close();
    await store?.close();
  }
  return Object.assign(createHandler(opening, { ...options, log }), {
    ready: opening.then(() => {}),
    close,
  });
}

async function runMaintenance(
  { videos, resumable }: Services,
  requeues: boolean,
  signal: AbortSignal,
  log: Log,
): Promise<void> {
  while (!signal.aborted) {
    const tasks = [requeues && videos.requeue(), resumable?.removeExpired()].filter(
      (task) => !!task,
    );
    for (const task of await Promise.allSettled(tasks)) {
      // An unreachable queue is not logged here, because the queue logs that itself.
      const shouldLog =
        task.status === 'rejected' && task.reason instanceof FramewellError && !signal.aborted;
      if (shouldLog) log(`Tidying failed: ${messageOf(task.reason)}`, { level: 'error' });
    }
    await sleep(MAINTENANCE_MS, undefined, { signal, ref: false }).catch(() => {});
  }
}
