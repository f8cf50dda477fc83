import { unlessAborted } from '../../core/abort.js';
import { FramewellError } from '../../core/errors.js';
import { OfflineAudioOutput } from '../playback/audio/offline-audio.js';
import type { Playback, Takeover } from '../playback/playback.js';
import type { BasePlayer } from '../playback/base-player.js';

/** A `Playback` while a movie is made of it: on the movie's time, with its audio going into the movie. */
export class OfflinePlayback {
  readonly audio = new OfflineAudioOutput();
  readonly #takeover: Takeover;
  readonly #timeout: number;
  readonly #signal: AbortSignal;
  #time = 0;

  /** `timeout` limits each wait for a frame, in seconds. The caller ends it. */
  constructor(playback: Playback, rewind: boolean, timeout: number, signal: AbortSignal) {
    this.#timeout = timeout;
    this.#signal = signal;
    this.#takeover = playback.takeOver(() => this.#time, this.audio, rewind);
  }

  get hostOutput(): Takeover['output'] {
    return this.#takeover.output;
  }

  /** Whether any player could be heard. */
  get hasAudio(): boolean {
    return this.#takeover.players
      .values()
      .some((player) => !('asset' in player) || player.asset.hasAudio);
  }

  /** Begins the frame at the movie's `time`. */
  async moveTo(time: number): Promise<void> {
    // A clock that is still waiting for its frame would miss this step, and the result would depend on decoding speed.
    if (time !== this.#time)
      await this.#waitWhile((player) => player.clock === 'free' && player.isStarting);
    this.#time = time;
    this.#takeover.advance();
  }

  /** Until the next frame, driven players keep their frames whatever times they are given. */
  pin(): void {
    this.#takeover.pin();
  }

  /** Waits for every active player's exact frame. */
  ready(): Promise<void> {
    return this.#waitWhile((player) => !player.exact);
  }

  /** Waits until every active player has its video open, which is enough for a frame that is not drawn. */
  opened(): Promise<void> {
    return this.#waitWhile((player) => player.isStarting);
  }

  end(): void {
    this.audio.close();
    this.#takeover.end();
  }

  async #waitWhile(isLate: (player: BasePlayer) => boolean): Promise<void> {
    const [signal, { players }] = [this.#signal, this.#takeover];
    const isWaitedFor = (player: BasePlayer): boolean => player.active && isLate(player);
    for (let player; !signal.aborted && (player = players.values().find(isWaitedFor));) {
      const timeout = AbortSignal.timeout(this.#timeout * 1000);
      try {
        await unlessAborted(player.ready(), signal, timeout);
      } catch {
        if (signal.aborted || !players.has(player) || !isLate(player)) continue;
        const { error, label } = player;
        const about = `The picture of ${label}`;
        throw error && !timeout.aborted
          ? new FramewellError(error.code, `${about} failed. ${error.message}`)
          : new FramewellError('picture-late', `${about} did not come within ${this.#timeout} s.`);
      }
    }
  }
}
