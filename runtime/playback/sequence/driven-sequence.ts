import { checkTime } from '../../../core/time.js';
import { checkedRate } from '../base-player.js';
import { RateEstimator } from '../rate-estimator.js';
import { SequencePlayer } from './sequence-player.js';
import type { SequencePresenter, SequenceState } from './sequence-presenter.js';

/** A sequence that shows whatever time the host sets. */
export class DrivenSequence extends SequencePlayer {
  readonly #estimator = new RateEstimator();
  #time = 0;
  #rate: number | null = null;
  #jump?: SequenceState['jump'];
  #last?: { state: SequenceState; active: boolean };

  /** Which kind of player this is. */
  get clock(): 'driven' {
    return 'driven';
  }

  /** Seconds into the sequence. Set it in each draw. Outside the sequence, its first or last frame is shown. */
  get time(): number {
    return this.#time;
  }
  set time(seconds: number) {
    checkTime(seconds);
    this.#time = seconds;
    this.refresh();
  }

  /** The rate at which the host will move `time`, or null if it does not say. It never moves the sequence. */
  get rate(): number | null {
    return this.#rate;
  }
  set rate(rate: number | null | undefined) {
    this.#rate = rate === null || rate === undefined ? null : checkedRate(rate);
    this.refresh();
  }

  /** Announces a time that the host is about to jump to, so that its frames are decoded in advance. The last one is kept. */
  prepare(time: number): void {
    checkTime(time);
    this.#jump = { to: time, after: 0 };
    this.refresh();
  }

  /** @internal */
  protected settle(): SequencePresenter {
    const isPinned = this.context.pinned && this.#last?.active === this.active;
    this.presenter.update(
      isPinned ? { ...this.#last!.state, cut: false } : this.#nextState(),
      this.active,
    );
    return this.presenter;
  }

  #nextState(): SequenceState {
    const { active, time, volume, output, context } = this;
    const now = context.clock.now();
    const cut = active && this.#last?.active === false;
    if (cut) this.#estimator.start(now, time);
    else this.#estimator.step(now, time);

    const statedRate = this.#rate ?? undefined;
    const playing = active && context.mode !== 'paused';
    const motion = active
      ? this.#estimator.motionAt(now, statedRate)
      : { time, rate: 0, audible: false, lasts: 0 };
    const state = { time, motion, statedRate, playing, cut, volume, output, jump: this.#jump };
    this.#last = { state, active };
    return state;
  }
}
