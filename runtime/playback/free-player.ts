import { checkTime } from '../../core/time.js';
import type { VideoAsset } from '../asset/asset.js';
import type { ClipPlayer } from './clip-player.js';
import * as free from './free-clock.js';
import { checkedRate } from './base-player.js';
import { Player, type PlayerOptions } from './player.js';
import type { SharedClock } from './shared-clock.js';

/** A player that runs in real time. Free players with the same clip and output share one clock and its controls. */
export class FreePlayer extends Player {
  readonly #clockFor: (player: Player) => SharedClock;
  #shared?: SharedClock;
  /** The asset that this player last gave its clock. */
  #givenAsset?: VideoAsset;

  /** @internal */
  constructor(
    clockFor: (player: Player) => SharedClock,
    asset: VideoAsset,
    options: PlayerOptions,
    onClose: () => void,
  ) {
    super(asset, options, onClose);
    this.#clockFor = clockFor;
  }

  /** Which kind of player this is. */
  get clock(): 'free' {
    return 'free';
  }

  /** Seconds into the clip. Setting it seeks. */
  get time(): number {
    return this.#current()?.value.time ?? 0;
  }
  set time(seconds: number) {
    this.seek(seconds);
  }

  /** A multiple of real time. A negative rate plays backwards. */
  get rate(): number {
    return this.#current()?.value.rate ?? 1;
  }
  set rate(rate: number) {
    if (checkedRate(rate) !== this.rate)
      this.#current()?.change((clock) => free.withRate(clock, rate));
  }

  /** True from `pause()` until `play()`. */
  get paused(): boolean {
    const shared = this.#current();
    return !shared || free.isPaused(shared.value);
  }

  /** True once the player has stopped at the end of a clip that does not loop. */
  get ended(): boolean {
    const shared = this.#current();
    return !!shared && free.hasEnded(shared.value);
  }

  /** @internal */
  override get isStarting(): boolean {
    return this.#current()?.value.state === 'waiting' && !this.exact;
  }

  /** Goes on after a pause, or starts over if the player has ended. */
  play(): void {
    if (this.ended) this.#current()?.restart();
    else if (this.paused) this.#current()?.change(free.resume);
  }

  /** Holds the clock at its present time. */
  pause(): void {
    this.#current()?.change(free.pause);
  }

  /** Jumps to a time in the clip. The clock goes on once that frame is there. */
  seek(seconds: number): void {
    checkTime(seconds);
    this.#current()?.seek(seconds);
  }

  /** @internal */
  protected settle(): ClipPlayer {
    const shared = this.#clockFor(this);
    if (shared !== this.#shared) this.#moveTo(shared);
    shared.settle(this.asset === this.#givenAsset ? undefined : this.asset);
    this.#givenAsset = this.asset;
    return shared.clipPlayer;
  }

  /** @internal */
  protected release(): void {
    this.#shared?.leave(this);
  }

  #current(): SharedClock | undefined {
    return this.settled() && this.#shared;
  }

  #moveTo(shared: SharedClock): void {
    const before = this.#shared;
    const isAlone = shared.players.size === 0;
    shared.join(this);
    this.release();
    this.#shared = shared;
    this.#givenAsset = undefined;
    // An older copy of the asset must not undo an edit for the other players.
    if (!isAlone) return this.refresh(shared.clipPlayer.asset);
    if (!before) return;
    // The player keeps its controls, and its time too if only its output has changed.
    const { rate, time } = before.value;
    if (before.clipPlayer.clip === shared.clipPlayer.clip && before.output !== shared.output)
      shared.seek(time);
    shared.change((clock) => {
      const moved = free.withRate(clock, rate);
      if (free.isPaused(before.value)) return free.pause(moved);
      return free.isPaused(moved) ? free.resume(moved) : moved;
    });
  }
}
