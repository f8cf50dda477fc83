import { nameOf, RETRY_MS, type Queue, type Ticket, type Work } from './queue.js';

/** A queue in this process's memory. */
export class LocalQueue implements Queue {
  readonly #waiting = new Map<string, Ticket>();
  #work?: Work;
  #running?: { name: string; progress: number; stop: AbortController; done?: Promise<void> };

  add({ owner, id, queued }: Ticket): Promise<void> {
    const name = nameOf({ owner, id, queued });
    if (name !== this.#running?.name) this.#waiting.set(name, { owner, id, queued });
    this.#next();
    return Promise.resolve();
  }

  async cancel(ticket: Ticket): Promise<void> {
    this.#waiting.delete(nameOf(ticket));
    if (this.#running?.name !== nameOf(ticket)) return;
    this.#running.stop.abort();
    await this.#running.done;
  }

  progressOf(ticket: Ticket): Promise<number> {
    return Promise.resolve(this.#running?.name === nameOf(ticket) ? this.#running.progress : 0);
  }

  work(work: Work): void {
    this.#work = work;
    this.#next();
  }

  check(): Promise<void> {
    return Promise.resolve();
  }

  async close(grace = 0): Promise<void> {
    this.#work = undefined;
    const timer = setTimeout(() => this.#running?.stop.abort(), grace * 1000);
    await this.#running?.done;
    clearTimeout(timer);
  }

  #next(): void {
    const [first] = this.#waiting;
    if (!first || !this.#work || this.#running) return;
    const [name, ticket] = first;
    const job = (this.#running = { name, progress: 0, stop: new AbortController() });
    this.#waiting.delete(name);
    this.#running.done = this.#work(ticket, job.stop.signal, (part) => (job.progress = part))
      .catch(() => void setTimeout(() => void this.add(ticket), RETRY_MS).unref())
      .then(() => {
        this.#running = undefined;
        this.#next();
      });
  }
}
