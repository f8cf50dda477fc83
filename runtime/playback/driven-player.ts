import { checkTime } from '../../core/time.js';
import type { ClipId, VideoAsset } from '../asset/asset.js';
import { ClipPlayer, type PlayState } from './clip-player.js';
import type { PlaybackContext } from './context.js';
import { checkedRate } from './base-player.js';
import { Player, type PlayerOptions } from './player.js';
import { RateEstimator, type Motion } from './rate-estimator.js';

/** A cut that is to come. */
export interface Announcement {
  /** The clip's id, or null for the whole video. Default: the player's present clip. */
  clip?: ClipId | null;
  /** Seconds into that clip. Default: `0`. */
  time?: number;
  /** The rate that play will start at, negative for backwards. Default: `1`. */
  rate?: number;
}

/** A player that shows whatever time the host sets. */
export class DrivenPlayer extends Player {
  readonly #context: PlaybackContext;
  readonly #clipPlayer: ClipPlayer;
  readonly #estimator = new RateEstimator();
  #time = 0;
  #rate: number | null = null;
  /** As they were when the state last settled. */
  #last: Pick<Player, 'clip' | 'active'> & { state?: PlayState };

  /** @internal */
  constructor(
    context: PlaybackContext,
    asset: VideoAsset,
    options: PlayerOptions,
    onClose: () => void,
  ) {
    super(asset, options, onClose);
    const { clip, active } = this;
    this.#context = context;
    this.#last = { clip, active };
    this.#clipPlayer = new ClipPlayer(context, () => this.refresh());
    this.#clipPlayer.load(asset, clip, asset.loop);
  }

  /** Which kind of player this is. */
  get clock(): 'driven' {
    return 'driven';
  }

  /** Seconds into the clip. Set it in each draw. */
  get time(): number {
    return this.#time;
  }
  set time(seconds: number) {
    checkTime(seconds);
    this.#time = seconds;
    this.refresh();
  }

  /**
   * The rate at which the host will move `time`, or null if it does not say. It never moves the player. It lets
   * the player prefetch in the right direction, and decide about audio, before there are steps to measure.
   */
  get rate(): number | null {
    return this.#rate;
  }
  set rate(rate: number | null | undefined) {
    this.#rate = rate === null || rate === undefined ? null : checkedRate(rate);
    this.refresh();
  }

  /** Announces a cut, so that its first frame and its audio are decoded in advance. The last two are kept. */
  prepare(cut: Announcement = {}): void {
    const { clip = this.clip, time = 0, rate = 1 } = cut;
    checkTime(time);
    this.settled()?.announce(clip, time, checkedRate(rate));
    this.refresh();
  }

  /** @internal */
  protected settle(): ClipPlayer {
    const { state, active } = this.#last;
    // A pinned player's frame may have come meanwhile.
    const isPinned = this.#context.pinned && state && active === this.active;
    this.#clipPlayer.update(isPinned ? { ...state, cut: false } : this.#nextState());
    return this.#clipPlayer;
  }

  #nextState(): PlayState {
    const { asset, clip, active, time, volume, output } = this;
    this.#clipPlayer.load(asset, clip, asset.loop);
    const now = this.#context.clock.now();
    const cut = clip !== this.#last.clip || (active && !this.#last.active);
    if (cut && active) this.#estimator.start(now, time);
    else this.#estimator.step(now, time);

    const statedRate = this.#rate ?? undefined;
    const playing = active && this.#context.mode !== 'paused';
    const estimate = this.#estimator.motionAt(now, statedRate);
    const motion: Motion = active
      ? { ...estimate, audible: estimate.audible && playing }
      : { time, rate: 0, audible: false, lasts: 0 };
    const state = { time, motion, statedRate, playing, cut, volume, output };
    this.#last = { clip, active, state };
    return state;
  }

  /** @internal */
  protected release(): void {
    this.#clipPlayer.close();
  }
}
