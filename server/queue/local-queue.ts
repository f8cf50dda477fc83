import { LANES, nameOf, RETRY_MS } from './queue.js';
import type { Lane, Queue, ConversionRequest, Work } from './queue.js';

interface Running {
  request: ConversionRequest;
  progress: number;
  stop: AbortController;
  done?: Promise<void>;
}

/** Waiting requests by user, in the order of their turns, and then by the request's name. */
type Waiting = Map<string, Map<string, ConversionRequest>>;

/** A queue in this process's memory. */
export class LocalQueue implements Queue {
  readonly #waiting: Record<Lane, Waiting> = {
    short: new Map(),
    medium: new Map(),
    long: new Map(),
  };
  readonly #running = new Map<Lane, Running>();
  #work?: Work;

  add({ owner, id, queued }: ConversionRequest): Promise<void> {
    const request = { owner, id, queued };
    const isWaiting = LANES.some((lane) => this.#waiting[lane].get(owner)?.has(nameOf(request)));
    if (!isWaiting && !this.#runningOf(request)) this.#enqueue('short', request);
    return Promise.resolve();
  }

  async cancel(request: ConversionRequest): Promise<void> {
    const running = this.#runningOf(request);
    running?.stop.abort();
    for (const lane of LANES) this.#dequeue(lane, request);
    await running?.done;
  }

  progressOf(request: ConversionRequest): Promise<number> {
    return Promise.resolve(this.#runningOf(request)?.progress ?? 0);
  }

  work(work: Work): void {
    this.#work = work;
    for (const lane of LANES) this.#next(lane);
  }

  check(): Promise<void> {
    return Promise.resolve();
  }

  async close(grace = 0): Promise<void> {
    this.#work = undefined;
    const running = [...this.#running.values()];
    const timer = setTimeout(() => running.forEach(({ stop }) => stop.abort()), grace * 1000);
    for (const { done } of running) await done;
    clearTimeout(timer);
  }

  #runningOf(request: ConversionRequest): Running | undefined {
    return [...this.#running.values()].find((job) => nameOf(job.request) === nameOf(request));
  }

  #enqueue(lane: Lane, request: ConversionRequest): void {
    const requests = this.#waiting[lane].get(request.owner) ?? new Map<string, ConversionRequest>();
    this.#waiting[lane].set(request.owner, requests.set(nameOf(request), request));
    this.#next(lane);
  }

  #dequeue(lane: Lane, request: ConversionRequest): void {
    const requests = this.#waiting[lane].get(request.owner);
    requests?.delete(nameOf(request));
    if (requests?.size === 0) this.#waiting[lane].delete(request.owner);
  }

  #next(lane: Lane): void {
    const [requests] = this.#waiting[lane].values();
    if (!requests || !this.#work || this.#running.has(lane)) return;
    const [request] = requests.values();
    const job: Running = { request, progress: 0, stop: new AbortController() };
    this.#dequeue(lane, request);
    this.#running.set(lane, job);
    job.done = this.#work(request, job.stop.signal, (part) => (job.progress = part), lane)
      .catch(() => void setTimeout(() => void this.add(request), RETRY_MS).unref())
      .then((moveTo) => {
        this.#running.delete(lane);
        if (moveTo && !job.stop.signal.aborted) this.#enqueue(moveTo, request);
        this.#sendToBack(lane, request.owner);
        this.#next(lane);
      });
  }

  #sendToBack(lane: Lane, owner: string): void {
    const requests = this.#waiting[lane].get(owner);
    this.#waiting[lane].delete(owner);
    if (requests) this.#waiting[lane].set(owner, requests);
  }
}
