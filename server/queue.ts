import type { Key } from './store/folder-store.js';

const same = (a: Key, b: Key): boolean => a.owner === b.owner && a.id === b.id;

/** Runs jobs one at a time, the oldest first. The store's records are what makes it durable. */
export class Queue {
  readonly #work: (key: Key, stop: AbortSignal) => Promise<void>;
  #waiting: Key[] = [];
  #running?: { key: Key; stop: AbortController; done: Promise<void> };
  #closed = false;

  /** `work` never rejects. */
  constructor(work: (key: Key, stop: AbortSignal) => Promise<void>) {
    this.#work = work;
  }

  add({ owner, id }: Key): void {
    this.#waiting.push({ owner, id });
    this.#next();
  }

  /** Resolves once the job is neither waiting nor running. */
  async cancel(key: Key): Promise<void> {
    this.#waiting = this.#waiting.filter((other) => !same(other, key));
    if (this.#running && same(this.#running.key, key)) await this.#stopRunning();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#stopRunning();
  }

  async #stopRunning(): Promise<void> {
    this.#running?.stop.abort();
    await this.#running?.done;
  }

  #next(): void {
    const key = this.#running || this.#closed ? undefined : this.#waiting.shift();
    if (!key) return;
    const stop = new AbortController();
    const done = this.#work(key, stop.signal).then(() => {
      this.#running = undefined;
      this.#next();
    });
    this.#running = { key, stop, done };
  }
}
