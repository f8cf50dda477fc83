import { badArgument } from '../core/errors.js';
import { checkFfmpeg } from './ffmpeg/check-ffmpeg.js';
import { conversionJob } from './job.js';
import { limitsWith } from './limits.js';
import { printLine } from './log.js';
import { openQueue, openStore, type StoreOptions } from './open-backends.js';
import type { VideoServerOptions } from './video-server.js';

/** The options of `createVideoWorker`. The store and the queue must be the ones that the servers use. */
export interface VideoWorkerOptions
  extends StoreOptions, Pick<VideoServerOptions, 'limits' | 'threads' | 'log'> {
  /** The Redis URL, `redis://…`, of the queue to take jobs from. */
  queue: string;
}

/** A running conversion worker. */
export interface VideoWorker {
  /** Stops the worker. Running conversions get `grace` seconds (0 if omitted), and are then left for another worker. */
  close(grace?: number): Promise<void>;
}

/** Starts a worker that converts the videos that servers queue. It runs one short, one medium and one long job at a time. */
export async function createVideoWorker(options: VideoWorkerOptions): Promise<VideoWorker> {
  const { threads, log = printLine } = options;
  const limits = limitsWith(options.limits);
  if (!options.queue) throw badArgument('A worker needs a queue, such as redis://localhost.');
  checkFfmpeg();
  const store = await openStore(options, 'worker', log);
  const queue = await openQueue(options.queue, log);
  queue.work(conversionJob(store, { limits, threads, log }));
  return { close: (grace) => queue.close(grace).finally(() => store.close()) };
}
