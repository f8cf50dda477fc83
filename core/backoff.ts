const FIRST_DELAY_MS = 500;
const MAX_DELAY_MS = 4000;

/** Schedules retries during an outage, doubling the delay each time. */
export class Backoff {
  #delay = FIRST_DELAY_MS;
  #timer?: ReturnType<typeof setTimeout>;

  /** True while a retry is scheduled. */
  get waiting(): boolean {
    return this.#timer !== undefined;
  }

  /** Does nothing if a retry is already scheduled. */
  schedule(retry: () => void): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#delay = Math.min(2 * this.#delay, MAX_DELAY_MS);
      retry();
    }, this.#delay);
  }

  /** Call after a success, so that the next outage starts with the shortest delay. */
  reset(): void {
    this.#delay = FIRST_DELAY_MS;
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
