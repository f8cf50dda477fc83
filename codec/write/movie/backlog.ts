/** Pending work, which a producer waits on so that it does not run too far ahead. */
export class Backlog {
  readonly #pending: Promise<unknown>[] = [];

  add(work: Promise<unknown>): void {
    // A failure is thrown later, by `drainTo`.
    work.catch(() => {});
    this.#pending.push(work);
  }

  /** Waits for the oldest work until at most `count` promises are left. */
  async drainTo(count: number): Promise<void> {
    while (this.#pending.length > count) await this.#pending.shift();
  }
}
