import { FramewellError } from '../../core/errors.js';
import type { Wait } from './waits.js';

const POLL_MS = 250;
/** A wait of this many seconds is reported to the user. It is also the shortest timeout. */
const LONG_WAIT = 3;
const BUSY = "the page's script, which is busy or in an endless loop";

/** Tells the user what a slow render is waiting for, and gives up after the timeout. */
export class Watchdog {
  readonly #timedOut = new AbortController();
  readonly #timeout: number;
  readonly #reported = new Set<string>();
  readonly #timer = setInterval(() => this.#poll(), POLL_MS).unref();
  #ask?: () => Promise<Wait | undefined>;
  /** When the poll that the page has not answered yet was sent. At first, when the page began to load. */
  #askedAt?: number = Date.now();

  /** `timeout` is in seconds. The caller closes it. */
  constructor(timeout: number) {
    this.#timeout = Math.max(timeout, LONG_WAIT);
  }

  /** Aborts at the timeout, with a `FramewellError` as its reason. */
  get timedOut(): AbortSignal {
    return this.#timedOut.signal;
  }

  /** Call it once the page has loaded. `ask` asks the page for its longest wait. */
  startPolling(ask: () => Promise<Wait | undefined>): void {
    this.#ask = ask;
    this.#askedAt = undefined;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #poll(): void {
    if (this.#askedAt !== undefined) {
      const seconds = (Date.now() - this.#askedAt) / 1000;
      return this.#checkWait({ what: this.#ask ? BUSY : 'the page to load', seconds });
    }
    this.#askedAt = Date.now();
    void this.#ask!()
      .then((wait) => wait && this.#checkWait(wait))
      // If the page is gone, the render's own call fails too and reports why.
      .catch(() => {})
      .finally(() => (this.#askedAt = undefined));
  }

  #checkWait({ what, seconds }: Wait): void {
    if (seconds >= this.#timeout) {
      const message = `Gave up after waiting ${this.#timeout} s for ${what}. If it needs longer, raise --timeout.`;
      this.#timedOut.abort(new FramewellError('scene-failed', message));
    } else if (seconds >= LONG_WAIT && !this.#reported.has(what)) {
      this.#reported.add(what);
      console.error(`Waiting for ${what}…`);
    }
  }
}
