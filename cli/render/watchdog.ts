import { FramewellError } from '../../core/errors.js';
import type { Wait } from './waits.js';

const LOOK_MS = 250;
/** In seconds. A wait this long is mentioned, and no shorter one is given up on. */
const LONG_WAIT = 3;
const BUSY = "the page's script, which is busy or in an endless loop";

/** Says what a render has long been waiting for, and gives up when that takes too long. */
export class Watchdog {
  readonly #timedOut = new AbortController();
  readonly #timeout: number;
  readonly #mentioned = new Set<string>();
  readonly #timer = setInterval(() => this.#look(), LOOK_MS).unref();
  #ask?: () => Promise<Wait | undefined>;
  /** When the question that the page has yet to answer was asked. */
  #askedAt?: number = Date.now();

  /** `timeout` is in seconds. The caller closes it. */
  constructor(timeout: number) {
    this.#timeout = Math.max(timeout, LONG_WAIT);
  }

  /** Aborts with a coded error. */
  get timedOut(): AbortSignal {
    return this.#timedOut.signal;
  }

  /** The page has loaded, and can be asked what it waits for. */
  follow(ask: () => Promise<Wait | undefined>): void {
    this.#ask = ask;
    this.#askedAt = undefined;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #look(): void {
    if (this.#askedAt !== undefined) {
      const seconds = (Date.now() - this.#askedAt) / 1000;
      return this.#judge({ what: this.#ask ? BUSY : 'the page to load', seconds });
    }
    this.#askedAt = Date.now();
    void this.#ask!()
      .then((wait) => wait && this.#judge(wait))
      // The call that is being waited for fails too, and says why.
      .catch(() => {})
      .finally(() => (this.#askedAt = undefined));
  }

  #judge({ what, seconds }: Wait): void {
    if (seconds >= this.#timeout) {
      const message = `Gave up after waiting ${this.#timeout} s for ${what}. If it needs longer, raise --timeout.`;
      this.#timedOut.abort(new FramewellError('scene-failed', message));
    } else if (seconds >= LONG_WAIT && !this.#mentioned.has(what)) {
      this.#mentioned.add(what);
      console.error(`Waiting for ${what}…`);
    }
  }
}
