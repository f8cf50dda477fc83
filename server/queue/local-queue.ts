import {
  LANES,
  nameOf,
  RETRY_MS,
  type Lane,
  type Queue,
  type ConversionRequest,
  type Work,
} from './queue.js';

interface Running {
  ticket: ConversionRequest;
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
    const ticket = { owner, id, queued };
    const isWaiting = LANES.some((lane) => this.#waiting[lane].get(owner)?.has(nameOf(ticket)));
    if (!isWaiting && !this.#runningOf(ticket)) this.#enqueue('short', ticket);
    return Promise.resolve();
  }

  async cancel(ticket: ConversionRequest): Promise<void> {
    const running = this.#runningOf(ticket);
    running?.stop.abort();
    for (const lane of LANES) this.#dequeue(lane, ticket);
    await running?.done;
  }

  progressOf(ticket: ConversionRequest): Promise<number> {
    return Promise.resolve(this.#runningOf(ticket)?.progress ?? 0);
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

  #runningOf(ticket: ConversionRequest): Running | undefined {
    return [...this.#running.values()].find((job) => nameOf(job.ticket) === nameOf(ticket));
  }

  #enqueue(lane: Lane, ticket: ConversionRequest): void {
    const tickets = this.#waiting[lane].get(ticket.owner) ?? new Map<string, ConversionRequest>();
    this.#waiting[lane].set(ticket.owner, tickets.set(nameOf(ticket), ticket));
    this.#next(lane);
  }

  #dequeue(lane: Lane, ticket: ConversionRequest): void {
    const tickets = this.#waiting[lane].get(ticket.owner);
    tickets?.delete(nameOf(ticket));
    if (tickets?.size === 0) this.#waiting[lane].delete(ticket.owner);
  }

  #next(lane: Lane): void {
    const [tickets] = this.#waiting[lane].values();
    if (!tickets || !this.#work || this.#running.has(lane)) return;
    const [ticket] = tickets.values();
    const job: Running = { ticket, progress: 0, stop: new AbortController() };
    this.#dequeue(lane, ticket);
    this.#running.set(lane, job);
    job.done = this.#work(ticket, job.stop.signal, (part) => (job.progress = part), lane)
      .catch(() => void setTimeout(() => void this.add(ticket), RETRY_MS).unref())
      .then((moveTo) => {
        this.#running.delete(lane);
        if (moveTo && !job.stop.signal.aborted) this.#enqueue(moveTo, ticket);
        this.#sendToBack(lane, ticket.owner);
        this.#next(lane);
      });
  }

  #sendToBack(lane: Lane, owner: string): void {
    const tickets = this.#waiting[lane].get(owner);
    this.#waiting[lane].delete(owner);
    if (tickets) this.#waiting[lane].set(owner, tickets);
  }
}
