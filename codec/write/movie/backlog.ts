/** Work that is under way, which a producer must not run too far ahead of. */
export class Backlog {
  readonly #pending: Promise<unknown>[] = [];

  add(work: Promise<unknown>): void {
    // A failure comes out when it is waited for.
    work.catch(() => {});
    this.#pending.push(work);
  }

  /** Waits for the oldest until at most `count` are left. */
  async drainTo(count: number): Promise<void> {
    while (this.#pending.length > count) await this.#pending.shift();
  }
}
