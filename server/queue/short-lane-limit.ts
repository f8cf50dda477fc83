import type { Plan } from '../convert/plan.js';
import type { StoredVideo } from '../store/store.js';

/** Fetching and probing a larger file would hold the lane up by itself. */
const MOST_BYTES = 256 * 2 ** 20;
/** What one thread converts in about half a minute. */
const MOST_EFFORT = 1.5e9;
/** The estimate may be wrong. So after this long, a job must be on course to end in twice the time. */
const TRIAL_MS = 40_000;

/** Decides whether a job is too long for the short lane. */
export class ShortLaneLimit {
  readonly #passed = new AbortController();
  readonly #threads: number;
  readonly #began = Date.now();
  readonly #timer = setInterval(() => this.#checkTime(), 1000).unref();
  #progress = 0;

  static excludes({ size }: StoredVideo): boolean {
    return size > MOST_BYTES;
  }

  /** The caller closes it. */
  constructor(threads: number) {
    this.#threads = threads;
  }

  /** Aborts once the job is known to be long. */
  get passed(): AbortSignal {
    return this.#passed.signal;
  }

  checkPlan({ effort }: Pick<Plan, 'effort'>): void {
    // A long job may be taking half of the cores.
    if (effort > MOST_EFFORT * Math.max(1, this.#threads / 2)) this.#passed.abort();
  }

  noteProgress(part: number): void {
    this.#progress = part;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #checkTime(): void {
    const elapsed = Date.now() - this.#began;
    if (elapsed > TRIAL_MS && elapsed > 2 * TRIAL_MS * this.#progress) this.#passed.abort();
  }
}
