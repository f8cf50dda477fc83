import { Queue as Bull, WaitingError, Worker, type Job } from 'bullmq';
import { Redis } from 'ioredis';
import { unlessAborted } from '../../core/abort.js';
import { badArgument } from '../../core/errors.js';
import type { Log } from '../log.js';
import { LANES, nameOf, RETRY_MS } from '../queue/queue.js';
import type { ConversionRequest, Lane, Queue, Work } from '../queue/queue.js';

type Data = ConversionRequest & { cancelled?: boolean };

/** The timeout for a Redis command, so that no HTTP request waits long for the queue. */
const COMMAND_TIMEOUT_MS = 2000;
const CANCEL_CHECK_MS = 1000;
/** A killed worker's job is handed to another worker after the sum of these two times. */
const STALLS = { lockDuration: 10_000, stalledInterval: 5000 };
/** BullMQ's lowest priority. */
const LAST_ROUND = 2 ** 21 - 1;

/** A queue in Redis, which BullMQ shares out among workers. */
export class RedisQueue implements Queue {
  readonly #url: string;
  readonly #log: Log;
  readonly #connections: Redis[] = [];
  readonly #lanes: Record<Lane, Bull<Data>>;
  readonly #closing = new AbortController();
  readonly #running = new Set<Promise<unknown>>();
  #workers: Worker<Data>[] = [];
  #isDown = false;

  /** The URL's `#name` keeps the jobs of different stores apart. */
  constructor(url: string, log: Log) {
    if (!/^rediss?:\/\//.test(url))
      throw badArgument('A queue is a URL such as redis://localhost:6379.');
    const [address, name] = url.split('#');
    this.#url = address;
    this.#log = log;
    const options = {
      connection: this.#connect(),
      defaultJobOptions: {
        attempts: 6,
        backoff: { type: 'exponential', delay: RETRY_MS },
        removeOnComplete: true,
        removeOnFail: true,
      },
    };
    const lane = (suffix: string): Bull<Data> =>
      new Bull<Data>((name || 'framewell') + suffix, options).on('error', this.#onError);
    this.#lanes = { short: lane(''), medium: lane('.medium'), long: lane('.long') };
  }

  add({ owner, id, queued }: ConversionRequest): Promise<void> {
    const request = { owner, id, queued };
    return this.#command(async () => {
      if (!(await this.#find(request))) await this.#enqueue('short', request);
    });
  }

  cancel(request: ConversionRequest): Promise<void> {
    return this.#command(async () => {
      for (const lane of Object.values(this.#lanes)) {
        if (await lane.remove(nameOf(request))) continue;
        const running = await lane.getJob(nameOf(request));
        await running?.updateData({ ...running.data, cancelled: true });
      }
    });
  }

  async progressOf(request: ConversionRequest): Promise<number> {
    return Number((await this.#command(() => this.#find(request)))?.progress ?? 0);
  }

  work(work: Work): void {
    // BullMQ need not limit stalls: the video's record counts its attempts, and the job gives up by that count.
    const options = { connection: this.#connect(), ...STALLS, maxStalledCount: 1000 };
    this.#workers = LANES.map((lane) => {
      const run = (job: Job<Data>, token?: string): Promise<void> => {
        const running = this.#run(work, lane, job, token);
        this.#running.add(running);
        return running.finally(() => this.#running.delete(running));
      };
      return new Worker<Data>(this.#lanes[lane].name, run, options).on('error', this.#onError);
    });
  }

  async check(): Promise<void> {
    await this.#command(() => this.#connections[0].ping());
  }

  async close(grace = 0): Promise<void> {
    const timer = setTimeout(() => this.#closing.abort(), grace * 1000);
    const closed = this.#workers.map((worker) => worker.close());
    await Promise.allSettled(this.#running);
    clearTimeout(timer);
    closed.push(...Object.values(this.#lanes).map((lane) => lane.close()));
    await this.#withTimeout(Promise.all(closed)).catch(() => {});
    for (const connection of this.#connections) connection.disconnect();
  }

  /** A job is added to its next lane before it leaves the previous one, so searching in lane order cannot miss it. */
  async #find(request: ConversionRequest): Promise<Job<Data> | undefined> {
    const jobs = await Promise.all(LANES.map((lane) => this.#lanes[lane].getJob(nameOf(request))));
    return jobs.findLast((job) => job !== undefined);
  }

  /**
   * Makes users take turns: a job's priority is its round, and each user has one job in a round. A new job joins the
   * round that is running, or the round after its user's last job. An empty lane starts again at round 1.
   */
  async #enqueue(name: Lane, request: ConversionRequest): Promise<void> {
    const [lane, [redis]] = [this.#lanes[name], this.#connections];
    const lastRounds = lane.toKey('rounds');
    const firsts = await lane.getJobs(['active', 'prioritized'], 0, 0, true);
    const served = firsts.flatMap((job) => job?.opts.priority ?? []);
    if (served.length === 0) await redis.del(lastRounds);
    const own = Number(await redis.hget(lastRounds, request.owner)) + 1;
    const priority = Math.min(LAST_ROUND, Math.max(own, served.length ? Math.min(...served) : 1));
    await Promise.all([
      redis.hset(lastRounds, request.owner, priority),
      lane.add('convert', request, { jobId: nameOf(request), priority }),
    ]);
  }

  async #run(work: Work, lane: Lane, job: Job<Data>, token?: string): Promise<void> {
    const cancelling = new AbortController();
    const checkCancelled = async (): Promise<void> => {
      const now = await this.#command(() => this.#lanes[lane].getJob(job.id!));
      if (now?.data.cancelled) cancelling.abort();
    };
    const timer = setInterval(() => void checkCancelled().catch(() => {}), CANCEL_CHECK_MS);
    const stop = AbortSignal.any([cancelling.signal, this.#closing.signal]);
    const onProgress = (part: number): void =>
      void this.#command(() => job.updateProgress(part)).catch(() => {});
    const moveTo = await work(job.data, stop, onProgress, lane).finally(() => clearInterval(timer));
    if (moveTo) return this.#command(() => this.#enqueue(moveTo, job.data));
    if (!this.#closing.signal.aborted) return;
    await this.#command(() => job.moveToWait(token));
    throw new WaitingError();
  }

  #connect(): Redis {
    const connection = new Redis(this.#url, {
      maxRetriesPerRequest: null,
      retryStrategy: () => 500,
    });
    connection.on('error', this.#onError).on('ready', () => (this.#isDown = false));
    this.#connections.push(connection);
    return connection;
  }

  /** Runs a command, or rejects at once while Redis is unreachable, since commands would pile up until it is back. */
  #command<T>(command: () => Promise<T>): Promise<T> {
    const isDown = this.#isDown && this.#connections[0].status !== 'ready';
    return isDown
      ? Promise.reject(new Error('The queue cannot be reached.'))
      : this.#withTimeout(command());
  }

  #withTimeout<T>(work: Promise<T>): Promise<T> {
    return unlessAborted(work, AbortSignal.timeout(COMMAND_TIMEOUT_MS));
  }

  /** Logs only the first error of each outage. */
  readonly #onError = (error: NodeJS.ErrnoException): void => {
    if (!this.#isDown)
      this.#log(`The queue failed: ${error.code ?? error.message}`, { level: 'error' });
    this.#isDown = true;
  };
}
