const FIRST_MS = 500;
const LONGEST_MS = 4000;

/** Tries something again for as long as an outage lasts, with pauses that grow. */
export class Backoff {
  #pause = FIRST_MS;
  #timer?: ReturnType<typeof setTimeout>;

  /** Whether a try is scheduled. */
  get waiting(): boolean {
    return this.#timer !== undefined;
  }

  /** Does nothing if a try is scheduled already. */
  schedule(retry: () => void): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#pause = Math.min(2 * this.#pause, LONGEST_MS);
      retry();
    }, this.#pause);
  }

  /** After a success, the next outage starts with a short pause again. */
  reset(): void {
    this.#pause = FIRST_MS;
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
