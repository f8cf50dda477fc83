/** Something that needs a decoder from time to time. */
export interface PoolClient {
  /** How many decoders it uses at once. */
  readonly decoders: number;
  /** Whether it may be evicted now: it is idle, or has had its turn. */
  readonly canYield: boolean;
  /** Whether it expects to continue from its position, so that losing its decoder would be costly. */
  readonly playing: boolean;
  /** Closes its decoder and leaves the pool. */
  evict(): void;
  /** Called when the client, having waited, may use its decoders. */
  resume(): void;
}

/** Keeps the decoders of all open videos under one limit. */
export class DecoderPool {
  limit = 1;
  /** The least recently used comes first. */
  readonly #holders = new Set<PoolClient>();
  readonly #waiting = new Set<PoolClient>();

  get size(): number {
    return this.#holders.values().reduce((sum, client) => sum + client.decoders, 0);
  }

  /** Whether `client` may use its decoders now. If not, it is queued, and resumed when it may. */
  admit(client: PoolClient): boolean {
    if (this.#holders.delete(client)) {
      this.#holders.add(client);
      return true;
    }
    this.#waiting.add(client);
    this.rebalance();
    return false;
  }

  leave(client: PoolClient): void {
    this.#holders.delete(client);
    this.#waiting.delete(client);
    this.rebalance();
  }

  /** Evicts clients that can yield, and admits waiting ones. Call it whenever a client's `canYield` may have changed. */
  rebalance(): void {
    if (this.#waiting.size === 0 && this.size <= this.limit) return;
    // Deferred, because clients call this in the middle of their own work.
    queueMicrotask(() => {
      // A lone client may exceed the limit, or a client that needs more than the limit could never run.
      if (this.#holders.size > 1) this.#shrinkTo(this.limit);
      while (this.#waiting.size > 0) {
        const waiting = [...this.#waiting];
        const next = waiting.find((client) => client.playing) ?? waiting[0];
        if (!this.#shrinkTo(Math.max(0, this.limit - next.decoders))) break;
        this.#waiting.delete(next);
        this.#holders.add(next);
        next.resume();
      }
    });
  }

  #shrinkTo(size: number): boolean {
    while (this.size > size) {
      // A client that is not playing will finish soon, so waiting for it is better than evicting a playing one.
      const holders = [...this.#holders];
      const stopped = holders.filter((client) => !client.playing);
      const evicted = (stopped.length > 0 ? stopped : holders).find((client) => client.canYield);
      if (!evicted) return false;
      evicted.evict();
    }
    return true;
  }
}
