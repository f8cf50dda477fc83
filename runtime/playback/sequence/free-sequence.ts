import { checkTime } from '../../../core/time.js';
import type { Sequence } from '../../sequence/sequence.js';
import { checkedRate } from '../base-player.js';
import type { PlaybackContext } from '../context.js';
import * as free from '../free-clock.js';
import type { FreeClock } from '../free-clock.js';
import { isAudibleRate } from '../rate-estimator.js';
import { IDLE_TICK } from '../shared-clock.js';
import { NOTICE } from './nearby.js';
import { SequencePlayer, type SequencePlayerOptions } from './sequence-player.js';
import type { SequencePresenter } from './sequence-presenter.js';

/** A sequence that runs in real time, on a clock of its own. The clock waits at any cut whose frame is not there yet. */
export class FreeSequence extends SequencePlayer {
  /** @internal */
  value = free.NEW_CLOCK;
  readonly #loop: boolean;
  #cut = false;
  #cancelTick?: () => void;

  /** @internal */
  constructor(
    context: PlaybackContext,
    sequence: Sequence,
    options: SequencePlayerOptions,
    onClose: () => void,
  ) {
    super(context, sequence, options, onClose);
    this.#loop = options.loop === true;
  }

  /** Which kind of player this is. */
  get clock(): 'free' {
    return 'free';
  }

  /** Seconds into the sequence. Setting it seeks. */
  get time(): number {
    return this.value.time;
  }
  set time(seconds: number) {
    this.seek(seconds);
  }

  /** A multiple of real time. A negative rate plays backwards. */
  get rate(): number {
    return this.value.rate;
  }
  set rate(rate: number) {
    if (checkedRate(rate) !== this.rate) this.change((clock) => free.withRate(clock, rate));
  }

  /** True from `pause()` until `play()`. */
  get paused(): boolean {
    return free.isPaused(this.value);
  }

  /** True once a sequence that does not loop has stopped at its end. */
  get ended(): boolean {
    return free.hasEnded(this.value);
  }

  /** @internal */
  override get isStarting(): boolean {
    return !this.exact && this.value.state === 'waiting';
  }

  /** Goes on after a pause, or starts over if the sequence has ended. */
  play(): void {
    if (this.ended) this.restart();
    else if (this.paused) this.change(free.resume);
  }

  /** Holds the clock at its present time. */
  pause(): void {
    this.change(free.pause);
  }

  /** Jumps to a time in the sequence. The clock goes on once that frame is there. */
  seek(seconds: number): void {
    checkTime(seconds);
    this.change((clock) => free.seek(clock, seconds, this.#extent));
  }

  /** @internal */
  restart(): void {
    this.#cut = true;
    this.change((clock) => free.restart(clock, this.#extent));
  }

  /** @internal Applies a change from the present moment on. */
  change(change: (clock: FreeClock) => FreeClock): void {
    this.tick();
    this.value = change(this.value);
    this.refresh();
  }

  /** @internal Moves the clock to the present. */
  tick(): void {
    const before = this.value;
    if (before.state !== 'running' || !this.active) return;
    const { state, laps } = (this.value = free.advance(
      before,
      this.context.clock.now(),
      this.#extent,
    ));
    const event = state === 'ended' ? 'ended' : laps !== before.laps ? 'loop' : undefined;
    if (event) queueMicrotask(() => this.dispatchEvent(new Event(event)));
    this.#cut ||= event === 'loop';
    this.refresh();
  }

  /** @internal */
  protected settle(): SequencePresenter {
    const { presenter, context } = this;
    const { duration } = presenter;
    const mayRun = this.active && context.mode !== 'paused' && duration > 0;
    if (this.value.time > duration) this.value = { ...this.value, time: duration };
    if (!mayRun) this.value = free.hold(this.value);
    this.#drive();
    if (this.value.state === 'running' && presenter.isBlank) {
      this.value = free.hold(this.value);
      this.#drive();
    } else if (mayRun && this.value.state === 'waiting' && (presenter.exact || presenter.error)) {
      this.value = free.start(this.value, context.clock.now());
      this.#drive();
    }
    if (this.value.state === 'running')
      this.#cancelTick ??= context.clock.after(IDLE_TICK, this.#idleTick);
    return presenter;
  }

  /** @internal */
  protected override release(): void {
    this.#cancelTick?.();
    this.value = free.hold(this.value);
    super.release();
  }

  get #extent(): { duration: number; loop: boolean } {
    const { duration } = this.presenter;
    return { duration, loop: duration > 0 && (this.#loop || this.context.mode === 'preview') };
  }

  readonly #idleTick = (): void => {
    this.#cancelTick = undefined;
    if (this.context.clock.now() >= this.value.at + IDLE_TICK) this.tick();
    this.refresh();
  };

  #drive(): void {
    const { value, volume, output, context } = this;
    const { duration, loop } = this.#extent;
    const { time, rate: statedRate } = value;
    const running = value.state === 'running';
    const rate = running ? statedRate : 0;
    const playing = running && context.mode === 'play';
    const present = time + (context.clock.now() - value.at) * rate;
    const motion = { time: present, rate, audible: isAudibleRate(rate), lasts: Infinity };
    const wrap = statedRate < 0 ? { to: duration, after: time } : { to: 0, after: duration - time };
    const jump = loop && wrap.after < NOTICE.frames ? wrap : undefined;
    const lap = jump && statedRate > 0 ? duration : undefined;
    const state = { time, motion, playing, volume, output, jump, lap, cut: this.#cut };
    this.#cut = false;
    this.presenter.update(
      { ...state, statedRate: this.paused ? undefined : statedRate },
      this.active,
    );
  }
}
