import { Queue as Bull, WaitingError, Worker, type Job } from 'bullmq';
import { Redis } from 'ioredis';
import { unlessAborted } from '../../codec/abort.js';
import { FramewellError } from '../../codec/errors.js';
import type { Log } from '../log.js';
import { nameOf, RETRY_MS, type Queue, type Ticket, type Work } from './queue.js';

type Data = Ticket & { cancelled?: boolean };

/** Nothing that a client is waiting for waits longer than this for Redis. */
const ANSWER_MS = 2000;
const CANCEL_CHECK_MS = 1000;
/** A killed worker's job is free again after the two together. */
const STALLS = { lockDuration: 10_000, stalledInterval: 5000 };

/** A queue in Redis, which BullMQ shares out among workers. */
export class RedisQueue implements Queue {
  readonly #url: string;
  readonly #name: string;
  readonly #log: Log;
  readonly #connections: Redis[] = [];
  readonly #queue: Bull<Data>;
  readonly #closing = new AbortController();
  #worker?: Worker<Data>;
  #running?: Promise<unknown>;
  #isAway = false;

  /** The URL's `#name` keeps the jobs of different stores apart. */
  constructor(url: string, log: Log) {
    if (!/^rediss?:\/\//.test(url))
      throw new FramewellError('bad-argument', 'A queue is a URL such as redis://localhost:6379.');
    const [address, name] = url.split('#');
    this.#url = address;
    this.#name = name || 'framewell';
    this.#log = log;
    this.#queue = new Bull<Data>(this.#name, {
      connection: this.#connect(),
      defaultJobOptions: {
        attempts: 6,
        backoff: { type: 'exponential', delay: RETRY_MS },
        removeOnComplete: true,
        removeOnFail: true,
      },
    }).on('error', this.#noteError);
  }

  async add({ owner, id, queued }: Ticket): Promise<void> {
    await this.#ask(() =>
      this.#queue.add('convert', { owner, id, queued }, { jobId: nameOf({ owner, id, queued }) }),
    );
  }

  cancel(ticket: Ticket): Promise<void> {
    return this.#ask(async () => {
      if (await this.#queue.remove(nameOf(ticket))) return;
      const running = await this.#queue.getJob(nameOf(ticket));
      await running?.updateData({ ...running.data, cancelled: true });
    });
  }

  async progressOf(ticket: Ticket): Promise<number> {
    return Number((await this.#ask(() => this.#queue.getJob(nameOf(ticket))))?.progress ?? 0);
  }

  work(work: Work): void {
    // The record counts a video's tries, and says when to give up.
    const options = { connection: this.#connect(), ...STALLS, maxStalledCount: 1000 };
    this.#worker = new Worker<Data>(
      this.#name,
      (job, token) => (this.#running = this.#run(work, job, token)),
      options,
    );
    this.#worker.on('error', this.#noteError);
  }

  async check(): Promise<void> {
    await this.#ask(() => this.#connections[0].ping());
  }

  async close(grace = 0): Promise<void> {
    const timer = setTimeout(() => this.#closing.abort(), grace * 1000);
    const closed = this.#worker?.close();
    await this.#running?.catch(() => {});
    clearTimeout(timer);
    await this.#within(Promise.all([closed, this.#queue.close()])).catch(() => {});
    for (const connection of this.#connections) connection.disconnect();
  }

  async #run(work: Work, job: Job<Data>, token?: string): Promise<void> {
    const cancelling = new AbortController();
    const look = async (): Promise<void> => {
      if ((await this.#ask(() => this.#queue.getJob(job.id!)))?.data.cancelled) cancelling.abort();
    };
    const timer = setInterval(() => void look().catch(() => {}), CANCEL_CHECK_MS);
    const stop = AbortSignal.any([cancelling.signal, this.#closing.signal]);
    const onProgress = (part: number): void =>
      void this.#ask(() => job.updateProgress(part)).catch(() => {});
    await work(job.data, stop, onProgress).finally(() => clearInterval(timer));
    if (!this.#closing.signal.aborted) return;
    await this.#ask(() => job.moveToWait(token));
    throw new WaitingError();
  }

  #connect(): Redis {
    const connection = new Redis(this.#url, {
      maxRetriesPerRequest: null,
      retryStrategy: () => 500,
    });
    connection.on('error', this.#noteError).on('ready', () => (this.#isAway = false));
    this.#connections.push(connection);
    return connection;
  }

  /** While Redis is away, commands would pile up until it is back. */
  #ask<T>(command: () => Promise<T>): Promise<T> {
    const isAway = this.#isAway && this.#connections[0].status !== 'ready';
    return isAway
      ? Promise.reject(new Error('The queue cannot be reached.'))
      : this.#within(command());
  }

  #within<T>(work: Promise<T>): Promise<T> {
    return unlessAborted(work, AbortSignal.timeout(ANSWER_MS));
  }

  /** Once for each time that it is away. */
  readonly #noteError = (error: NodeJS.ErrnoException): void => {
    if (!this.#isAway)
      this.#log(`The queue failed: ${error.code ?? error.message}`, { level: 'error' });
    this.#isAway = true;
  };
}
