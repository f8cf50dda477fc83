import type { VideoAsset } from '../asset/asset.js';
import { ClipPlayer } from './clip-player.js';
import type { PlaybackContext } from './context.js';
import * as free from './free-clock.js';
import type { FreeClock } from './free-clock.js';
import type { Player } from './player.js';
import { isAudibleRate } from './rate-estimator.js';

/** How long a clock that no active player uses keeps its time, in seconds. */
const GRACE = 2;
/** If the host has not called `update` for this long, it is hidden or idle, and the clock moves by itself. */
export const IDLE_TICK = 0.08;

/** Drives one `ClipPlayer` from a `FreeClock`, for all free players that have the same clip and output. */
export class SharedClock {
  readonly clipPlayer: ClipPlayer;
  readonly output: AudioNode | null;
  readonly players = new Set<Player>();
  value = free.NEW_CLOCK;
  readonly #context: PlaybackContext;
  readonly #onClose: () => void;
  /** Infinity while a player is active, undefined until one has been, and -Infinity once closed. */
  #expiresAt?: number;
  /** True in the task in which a player has taken over an unused clock. */
  #justTakenOver = false;
  #cancelTick?: () => void;

  constructor(context: PlaybackContext, { asset, clip, output }: Player, onClose: () => void) {
    this.#context = context;
    this.#onClose = onClose;
    this.output = output;
    this.clipPlayer = new ClipPlayer(context, () => this.#refreshPlayers());
    this.clipPlayer.load(asset, clip, this.#loops(asset));
  }

  suits({ asset, clip, output }: Player): boolean {
    return (
      asset.id === this.clipPlayer.asset.id &&
      clip === this.clipPlayer.clip &&
      output === this.output
    );
  }

  join(player: Player): void {
    this.#justTakenOver = this.#activePlayers().length === 0;
    queueMicrotask(() => (this.#justTakenOver = false));
    this.players.add(player);
  }

  leave(player: Player): void {
    this.players.delete(player);
    this.settle();
  }

  /** Moves the clock to the present. */
  tick(): void {
    const now = this.#context.clock.now();
    if (now > (this.#expiresAt ?? Infinity)) return this.close();
    const [before, active, { range }] = [this.value, this.#activePlayers(), this.clipPlayer];
    // A player that was switched off a moment ago has not settled yet.
    if (before.state !== 'running' || !range || active.length === 0) return;
    const { state, laps } = (this.value = free.advance(before, now, range));
    const event = state === 'ended' ? 'ended' : laps !== before.laps ? 'loop' : undefined;
    if (event)
      queueMicrotask(() => active.forEach((player) => player.dispatchEvent(new Event(event))));
    this.#refreshPlayers();
  }

  /** Applies a change from the present moment on. After a `cut` the old frame is no longer shown. */
  change(change: (clock: FreeClock) => FreeClock, cut = false): void {
    this.tick();
    this.value = change(this.value);
    this.clipPlayer.stopAudio();
    this.settle(undefined, cut);
    this.#refreshPlayers();
  }

  seek(seconds: number): void {
    // The frame that an unused clock holds was never this player's, so it must not stand in for a late one.
    this.change((clock) => free.seek(clock, seconds, this.clipPlayer), this.#justTakenOver);
  }

  restart(): void {
    this.change((clock) => free.restart(clock, this.clipPlayer), true);
  }

  /** Brings the clip player in line with the clock, the mode and the players. */
  settle(asset = this.clipPlayer.asset, cut = false): void {
    if (this.#expiresAt === -Infinity) return;
    this.#load(asset);
    const { clock, mode } = this.#context;
    const active = this.#activePlayers();
    if (active.length > 0) this.#expiresAt = Infinity;
    else if (
      this.#expiresAt === Infinity ||
      (this.#expiresAt === undefined && this.players.size === 0)
    )
      this.#expiresAt = clock.now() + GRACE;

    const mayRun = active.length > 0 && mode !== 'paused';
    const volume = Math.max(0, ...active.map((player) => player.volume));
    if (!mayRun || !this.clipPlayer.range) this.value = free.hold(this.value);
    this.#drive(volume, cut);
    // The clock waits for its frame, or it would run past the first few.
    const { presenter } = this.clipPlayer;
    if (mayRun && this.value.state === 'waiting' && (presenter?.exact || presenter?.failure)) {
      this.value = free.start(this.value, clock.now());
      this.#drive(volume, false);
    }
    this.#scheduleTick();
  }

  /** Players that were only switched off find a new clock, which waits at the first frame. */
  close(): void {
    this.#expiresAt = -Infinity;
    this.value = free.hold(this.value);
    this.#cancelTick?.();
    this.clipPlayer.close();
    this.#onClose();
    this.#refreshPlayers();
  }

  #loops(asset: VideoAsset): boolean {
    return asset.loop || this.#context.mode === 'preview';
  }

  #load(asset: VideoAsset): void {
    const { clipPlayer, value } = this;
    const loop = this.#loops(asset);
    if (asset === clipPlayer.asset && loop === clipPlayer.loop) return;
    const { duration } = clipPlayer;
    clipPlayer.load(asset, clipPlayer.clip, loop);
    if (loop && free.hasEnded(value))
      this.value = free.isPaused(value) ? { ...value, state: 'paused' } : free.resume(value);
    if (!loop || duration !== clipPlayer.duration) this.value = { ...this.value, laps: 0 };
  }

  #drive(volume: number, cut: boolean): void {
    const { value, output, clipPlayer } = this;
    const { clock, mode } = this.#context;
    const running = value.state === 'running';
    const rate = running ? value.rate : 0;
    const time = free.unwrappedTime(value, clipPlayer);
    const playing = running && mode === 'play';
    const audible = playing && isAudibleRate(rate);
    const motion = { time: time + (clock.now() - value.at) * rate, rate, audible, lasts: Infinity };
    clipPlayer.update({ time, motion, statedRate: value.rate, playing, cut, volume, output });
  }

  #scheduleTick(): void {
    if (this.value.state !== 'running' && !Number.isFinite(this.#expiresAt)) return;
    this.#cancelTick ??= this.#context.clock.after(IDLE_TICK, () => {
      this.#cancelTick = undefined;
      if (this.#context.clock.now() >= this.value.at + IDLE_TICK) this.tick();
      this.#scheduleTick();
    });
  }

  #activePlayers(): Player[] {
    return [...this.players].filter((player) => player.active);
  }

  #refreshPlayers(): void {
    for (const player of this.players) player.refresh();
  }
}
