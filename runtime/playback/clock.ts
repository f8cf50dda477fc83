/** The time that players move by, in milliseconds: the page's, except while a movie sets it. */
export class StageClock {
  #offset = 0;
  #movie?: { origin: number; time: number };

  get inMovie(): boolean {
    return this.#movie !== undefined;
  }

  now(): number {
    return this.#movie ? this.#movie.origin + this.#movie.time : performance.now() + this.#offset;
  }

  /** The first call stops the clock, and each sets it to so many seconds later. */
  setMovieTime(seconds: number): void {
    // A whole origin keeps the steps between frames the same from one render to the next.
    this.#movie = { origin: this.#movie?.origin ?? Math.ceil(this.now()), time: seconds * 1000 };
  }

  /** Runs on from where the movie has left it. */
  endMovie(): void {
    this.#offset = this.now() - performance.now();
    this.#movie = undefined;
  }
}
