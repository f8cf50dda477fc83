/** Counts the frames that were left out, and says when that is worth a warning. */
export class MissCounter {
  count = 0;
  readonly #fps: number;
  /** Misses in the first second, while the host is starting up. They count towards no warning. */
  #early = 0;
  #thisSecond = 0;
  #lastSecond = 0;
  #warned = false;

  constructor(fps: number) {
    this.#fps = fps;
  }

  /** Call it for every frame in order. The first time over a tenth of two seconds is missed, it returns the rate reached. */
  note(index: number, missed: boolean): number | undefined {
    const fps = this.#fps;
    this.count += Number(missed);
    if (index < fps) this.#early += Number(missed);
    else this.#thisSecond += Number(missed);
    if ((index + 1) % fps !== 0) return undefined;

    const seconds = [this.#lastSecond, this.#thisSecond];
    [this.#lastSecond, this.#thisSecond] = [this.#thisSecond, 0];
    if (this.#warned || index + 1 < 3 * fps || seconds[0] + seconds[1] <= fps / 5) return undefined;
    this.#warned = true;
    return fps - Math.max(...seconds);
  }

  /** Whether more than a twentieth of a take of `length` frames is missing. */
  manyIn(length: number): boolean {
    return this.count - this.#early > Math.max(0, length - this.#fps) / 20;
  }
}
