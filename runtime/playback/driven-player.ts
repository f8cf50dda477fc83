import { checkTime } from '../../core/time.js';
import type { ClipId, VideoAsset } from '../asset/asset.js';
import { ClipPlayer, type PlaybackContext } from './clip-player.js';
import { checkedRate, Player, type PlayerOptions } from './player.js';
import { RateEstimator, type Motion } from './rate-estimator.js';

/** A cut that is to come. */
export interface Announcement {
  /** The player's present clip by default, and null for the whole video. */
  clip?: ClipId | null;
  /** Seconds into that clip. 0 by default. */
  time?: number;
  /** Negative if it will play backwards from there. */
  rate?: number;
}

/** Shows whatever time the host names. */
export class DrivenPlayer extends Player {
  readonly #stage: PlaybackContext;
  readonly #deck: ClipPlayer;
  readonly #pace = new RateEstimator();
  #time = 0;
  #rate: number | null = null;
  /** As they were when the state last settled. */
  #last: Pick<Player, 'asset' | 'clip' | 'active'>;

  /** @internal */
  constructor(
    stage: PlaybackContext,
    asset: VideoAsset,
    options: PlayerOptions,
    onClose: () => void,
  ) {
    super(asset, options, onClose);
    const { clip, active } = this;
    this.#stage = stage;
    this.#last = { asset, clip, active };
    this.#deck = new ClipPlayer(stage, { asset, clip, loop: asset.loop }, () => this.changed());
  }

  get clock(): 'driven' {
    return 'driven';
  }

  get time(): number {
    return this.#time;
  }
  set time(seconds: number) {
    checkTime(seconds);
    this.#time = seconds;
    this.changed();
  }

  /**
   * The rate that the host will move `time` at, if it knows. It never moves the player. It lets a
   * start be decoded for and heard at that rate, before there are steps to read it from.
   */
  get rate(): number | null {
    return this.#rate;
  }
  set rate(rate: number | null | undefined) {
    this.#rate = rate === null || rate === undefined ? null : checkedRate(rate);
    this.changed();
  }

  /** Announces a cut, so that its picture and sound are ready. The last two are kept. */
  prepare({ clip = this.clip, time = 0, rate = 1 }: Announcement = {}): void {
    checkTime(time);
    this.settled()?.announce(clip, time, checkedRate(rate));
    this.changed();
  }

  /** @internal */
  protected settle(): ClipPlayer {
    const { asset, clip, active, time, volume, output } = this;
    const { moment } = this.#deck;
    if (this.#stage.pinned && moment && active === this.#last.active) {
      // Its picture may have come meanwhile.
      this.#deck.play({ ...moment, cut: false });
      return this.#deck;
    }
    const last = this.#last;
    this.#last = { asset, clip, active };
    if (asset !== last.asset || clip !== last.clip)
      this.#deck.load({ asset, clip, loop: asset.loop });

    const now = this.#stage.clock.now() / 1000;
    const cut = clip !== last.clip || (active && !last.active);
    if (cut && active) this.#pace.start(now, time);
    else this.#pace.step(now, time);

    const statedRate = this.#rate ?? undefined;
    const playing = active && this.#stage.mode !== 'paused';
    const moving = this.#pace.motionAt(now, statedRate);
    const motion: Motion = active
      ? { ...moving, audible: moving.audible && playing }
      : { time, rate: 0, audible: false, lasts: 0 };
    this.#deck.play({ time, motion, statedRate, playing, cut, volume, output });
    return this.#deck;
  }

  /** @internal */
  protected release(): void {
    this.#deck.close();
  }
}
