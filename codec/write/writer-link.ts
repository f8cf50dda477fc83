import { wrap, type Remote } from 'comlink';
import { unlessAborted } from '../abort.js';
import { unwrap, type Outcome } from '../outcome.js';
import { startWorker } from '../start-worker.js';
import type { WriterSide } from './worker.js';

/** The page's end of a writing worker. */
export class WriterLink {
  readonly remote: Remote<WriterSide>;
  readonly #worker: Worker;
  readonly #ended = new AbortController();

  /** The worker's code is loaded only now, so a page that never writes does without. The caller closes it. */
  static async open(): Promise<WriterLink> {
    return new WriterLink((await import('./worker-source.js')).default);
  }

  private constructor(source: string) {
    this.#worker = startWorker('write', source, (error) => this.close(error));
    this.remote = wrap<WriterSide>(this.#worker);
  }

  /** Aborts when the worker is gone: with a coded error if it could not start or has crashed. */
  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  /** Waits for a call of `remote`, which a worker that is gone would never answer. */
  answer<T>(call: Promise<T>): Promise<T> {
    return unlessAborted(call, this.ended);
  }

  /** The same for a call that can fail. */
  async result<T>(call: Promise<Outcome<T>>): Promise<T> {
    return unwrap(await this.answer(call));
  }

  /** A pause that a hidden page does not stretch. It also ends when the worker does. */
  sleep(ms: number): Promise<void> {
    return this.answer(this.remote.sleep(ms)).catch(() => {});
  }

  /** The page's clock less the worker's, in seconds. Their time origins part when a machine sleeps. */
  async clockOffset(): Promise<number> {
    let offset = Infinity;
    for (let round = 0; round < 5; round++) {
      const theirs = await this.answer(this.remote.now());
      offset = Math.min(offset, performance.now() - theirs);
    }
    return offset / 1000;
  }

  close(reason?: unknown): void {
    this.#worker.terminate();
    this.#ended.abort(reason);
  }
}
