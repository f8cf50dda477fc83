import { checkTime } from '../../core/time.js';
import type { VideoAsset } from '../asset/asset.js';
import type { ClipPlayer } from './clip-player.js';
import { checkedRate, INSIDE, Player, type PlayerOptions } from './player.js';
import type { SharedClock } from './shared-clock.js';

/** Runs in real time. Free players of the same clip and output share one clock and its controls. */
export class FreePlayer extends Player {
  readonly #runFor: (player: Player) => SharedClock;
  #run?: SharedClock;
  #wornAsset?: VideoAsset;

  /** @internal */
  constructor(
    runFor: (player: Player) => SharedClock,
    asset: VideoAsset,
    options: PlayerOptions,
    onClose: () => void,
  ) {
    super(asset, options, onClose);
    this.#runFor = runFor;
  }

  get clock(): 'free' {
    return 'free';
  }

  get time(): number {
    return this.#current()?.time ?? 0;
  }
  set time(seconds: number) {
    this.seek(seconds);
  }

  /** Times real time. Negative plays backwards. */
  get rate(): number {
    return this.#current()?.rate ?? 1;
  }
  set rate(rate: number) {
    if (checkedRate(rate) !== this.rate) this.#current()?.change({ rate });
  }

  get paused(): boolean {
    return this.#current()?.paused ?? true;
  }

  /** Whether it has stopped at its end, which it does only without loop. */
  get ended(): boolean {
    return this.#current()?.ended ?? false;
  }

  /** Goes on, or starts over if it has ended. */
  play(): void {
    if (this.ended) this.#current()?.restart();
    else if (this.paused) this.#current()?.change({ paused: false });
  }

  pause(): void {
    this.#current()?.change({ paused: true });
  }

  seek(seconds: number): void {
    checkTime(seconds);
    this.#current()?.change({ time: seconds });
  }

  #moveTo(run: SharedClock): void {
    const before = this.#run;
    const alone = run.isEmpty;
    run.join(this);
    this.release();
    this.#run = run;
    this.#wornAsset = undefined;
    // An older copy of the asset must not undo an edit for the other wearers.
    if (!alone) this[INSIDE].setAsset(run.asset);
    else if (before) {
      const rerouted = before.clip === run.clip && before.output !== run.output;
      run.change({
        rate: before.rate,
        paused: before.paused,
        ...(rerouted && { time: before.time }),
      });
    }
  }

  #current(): SharedClock | undefined {
    return this.settled() && this.#run;
  }

  /** @internal */
  protected settle(): ClipPlayer {
    const run = this.#runFor(this);
    if (run !== this.#run) this.#moveTo(run);
    run.settle(this.asset === this.#wornAsset ? undefined : this.asset);
    this.#wornAsset = this.asset;
    return run.deck;
  }

  /** @internal */
  protected release(): void {
    this.#run?.leave(this);
  }
}
