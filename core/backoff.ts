const FIRST_DELAY_MS = 500;
const MAX_DELAY_MS = 4000;

/** Tries something again for as long as an outage lasts, with pauses that grow. */
export class Backoff {
  #delay = FIRST_DELAY_MS;
  #timer?: ReturnType<typeof setTimeout>;

  /** Whether a try is scheduled. */
  get waiting(): boolean {
    return this.#timer !== undefined;
  }

  /** Does nothing if a try is scheduled already. */
  schedule(retry: () => void): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#delay = Math.min(2 * this.#delay, MAX_DELAY_MS);
      retry();
    }, this.#delay);
  }

  /** After a success, the next outage starts with a short pause again. */
  reset(): void {
    this.#delay = FIRST_DELAY_MS;
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
