/** How many seconds the video may be ahead of the audio that is being made. */
const MAX_LEAD = 5;

/**
 * Keeps an export's audio just behind its video. The bytes that the audio needs have then been fetched with the video's,
 * and a player finds the two together in the new file.
 */
export class Interleaving {
  readonly #times = { video: 0, audio: 0 };
  #moved = Promise.withResolvers<void>();

  /** Notes that the video has been read up to `time`, and waits until the audio is near. */
  videoAt(time: number): Promise<void> {
    return this.#reach('video', time, () => this.#times.audio + MAX_LEAD >= time);
  }

  /** Notes that the audio up to `time` is next, and waits until the video has got there. */
  audioTo(time: number): Promise<void> {
    return this.#reach('audio', time, () => this.#times.video >= time);
  }

  async #reach(track: 'video' | 'audio', time: number, mayGoOn: () => boolean): Promise<void> {
    this.#times[track] = time;
    this.#moved.resolve();
    this.#moved = Promise.withResolvers<void>();
    while (!mayGoOn()) await this.#moved.promise;
  }
}
