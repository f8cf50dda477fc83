/** Something that needs a decoder from time to time. */
export interface PoolClient {
  /** How many it uses at once. */
  readonly decoders: number;
  /** Whether it could give its decoder up now without starving. */
  readonly canYield: boolean;
  /** Whether it expects to carry on where it is, which losing the decoder would make costly. */
  readonly playing: boolean;
  /** Closes its decoder and leaves the pool. */
  evict(): void;
  /** Its turn has come. */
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

  /** Whether `tenant` may use a decoder now. If not, it is resumed when it may. */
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

  /** Hands decoders that can be spared to those who wait. Call it when a tenant may have one. */
  rebalance(): void {
    if (this.#waiting.size === 0 && this.size <= this.limit) return;
    // Tenants call in from the middle of their own work.
    queueMicrotask(() => {
      // One that needs more than the limit by itself still gets its turn.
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
      // One that is not playing will soon be done, which is worth waiting for.
      const holders = [...this.#holders];
      const notPlaying = holders.filter((client) => !client.playing);
      const evicted = (notPlaying.length > 0 ? notPlaying : holders).find(
        (client) => client.canYield,
      );
      if (!evicted) return false;
      evicted.evict();
    }
    return true;
  }
}
