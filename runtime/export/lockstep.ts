/** How many seconds one track may be ahead of another. */
const MAX_LEAD = 3;

/** Keeps tracks that are written side by side near each other, so that a player finds them together in the file. */
export class Lockstep {
  readonly #times: number[];
  #moved = Promise.withResolvers<void>();

  constructor(tracks: number) {
    this.#times = Array<number>(tracks).fill(0);
  }

  /** Notes that a track has come to `time`, and waits until the others are near. At Infinity it waits for their end. */
  async reach(track: number, time: number): Promise<void> {
    this.#times[track] = time;
    this.#moved.resolve();
    this.#moved = Promise.withResolvers<void>();
    while (Math.min(...this.#times) < time - MAX_LEAD) await this.#moved.promise;
  }
}
