import type { ConversionPlan } from '../convert/plan.js';
import { LANES, type Lane } from './queue.js';

/** What one thread gets done in a second, in the units of a plan's `effort`. */
const EFFORT_A_SECOND = 40e6;
/** How long a job of each lane may be expected to take. */
const SECONDS: Record<Lane, number> = { short: 40, medium: 1200, long: Infinity };
/** A larger file skips the short lane, because just fetching and probing it would block that lane. */
export const MAX_SHORT_BYTES = 256 * 2 ** 20;

/** Decides whether a job is too long for its lane. */
export class LaneLimit {
  /** The lane that the job must move to. Set once it has turned out too long for its present lane. */
  moveTo?: Lane;
  readonly #lane: Lane;
  readonly #threads: number;
  readonly #passed = new AbortController();
  readonly #began = Date.now();
  readonly #timer = setInterval(() => this.#checkTime(), 1000).unref();
  #progress = 0;

  /** The caller closes it. */
  constructor(lane: Lane, threads: number) {
    this.#lane = lane;
    this.#threads = threads;
  }

  /** Aborts when `moveTo` is set. */
  get passed(): AbortSignal {
    return this.#passed.signal;
  }

  checkPlan({ effort }: Pick<ConversionPlan, 'effort'>): void {
    // Another job may be taking half of the cores.
    this.#expect(effort / EFFORT_A_SECOND / Math.max(1, this.#threads / 2));
  }

  noteProgress(part: number): void {
    this.#progress = part;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  /** The estimate may be wrong. An overdue job stays only if it is on course to end within twice its lane's time. */
  #checkTime(): void {
    const [elapsed, allowed] = [(Date.now() - this.#began) / 1000, SECONDS[this.#lane]];
    if (elapsed > allowed && elapsed > 2 * allowed * this.#progress) this.#expect(elapsed);
  }

  #expect(seconds: number): void {
    if (seconds <= SECONDS[this.#lane]) return;
    this.moveTo ??= LANES.find((lane) => seconds <= SECONDS[lane]);
    this.#passed.abort();
  }
}
