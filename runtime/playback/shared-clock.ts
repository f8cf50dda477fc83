import { backgroundSleep } from '../../codec/workers/worker-handle.js';
import { clamp } from '../../core/numbers.js';
import type { ClipId, VideoAsset } from '../asset/asset.js';
import { ClipPlayer, type PlaybackContext } from './clip-player.js';
import { INSIDE, type Player } from './player.js';
import { isAudibleRate } from './rate-estimator.js';

/** How long a run that nobody wears keeps its place. */
const GRACE_MS = 2000;
/** A host that has not updated for this long is hidden or idle, and the run moves by itself. */
const BEAT_MS = 80;

/** One clip running in real time, shared by all the free players that wear it. */
export class SharedClock {
  readonly clip: ClipId | null;
  readonly output: AudioNode | null;
  readonly deck: ClipPlayer;
  readonly #stage: PlaybackContext;
  readonly #onGone: () => void;
  readonly #wearers = new Set<Player>();
  asset: VideoAsset;
  time = 0;
  rate = 1;
  paused = false;
  ended = false;
  /** When `time` was last moved. Undefined while the clock stands. */
  #movedAt?: number;
  /** Laps gone round since the last seek, which make the time that the deck sees continuous. */
  #laps = 0;
  #loop: boolean;
  #closed = false;
  #cut = false;
  #stale = false;
  #beating = false;
  #grace?: ReturnType<typeof setTimeout>;
  /** The end of the grace, for a movie, whose clock no timer follows. */
  #keptUntil = Infinity;
  #worn = false;

  constructor(stage: PlaybackContext, { asset, clip, output }: Player, onGone: () => void) {
    this.#stage = stage;
    this.#onGone = onGone;
    this.asset = asset;
    this.clip = clip;
    this.output = output;
    this.#loop = this.#loops();
    this.deck = new ClipPlayer(stage, { asset, clip, loop: this.#loop }, () =>
      this.#refreshWearers(),
    );
  }

  suits({ asset, clip, output }: Player): boolean {
    return asset.id === this.asset.id && clip === this.clip && output === this.output;
  }

  get isEmpty(): boolean {
    return this.#wearers.size === 0;
  }

  join(player: Player): void {
    // The picture that an unworn run holds is no "frame before" to a seek that follows at once.
    this.#stale = !this.#wearers.values().some((wearer) => wearer.active);
    queueMicrotask(() => (this.#stale = false));
    this.#wearers.add(player);
  }

  leave(player: Player): void {
    this.#wearers.delete(player);
    this.settle();
  }

  /** Moves the clock to the present. */
  tick(): void {
    const { stretch } = this.deck;
    if (this.#stage.clock.inMovie && this.#stage.clock.now() > this.#keptUntil)
      return this.#letGo();
    // A wearer that was switched off a moment ago has not settled yet.
    const worn = this.#wearers.values().some((wearer) => wearer.active);
    if (this.#movedAt === undefined || !stretch || !worn) return;
    const now = this.#stage.clock.now();
    const time = this.time + ((now - this.#movedAt) / 1000) * this.rate;
    this.#movedAt = now;

    const laps = Math.floor(time / stretch.duration);
    this.ended = laps !== 0 && !stretch.loop;
    this.time = this.ended ? clamp(time, 0, stretch.duration) : time - laps * stretch.duration;
    if (!this.ended) this.#laps += laps;
    else this.#movedAt = undefined;
    if (laps !== 0) this.#tell(this.ended ? 'ended' : 'loop');
    this.#refreshWearers();
  }

  /** Changes the course from the present moment on. */
  change(changes: Partial<Pick<SharedClock, 'time' | 'rate' | 'paused'>>): void {
    this.tick();
    Object.assign(this, changes);
    if (changes.time !== undefined) {
      const { duration } = this.deck;
      const wraps = this.#loop && changes.time >= duration && changes.time < Infinity;
      this.time = wraps ? changes.time % duration : clamp(changes.time, 0, duration);
      this.ended = false;
      this.#movedAt = undefined;
      this.#cut ||= this.#stale;
    }
    this.#laps = 0;
    this.deck.interrupt();
    this.settle();
    this.#refreshWearers();
  }

  restart(): void {
    this.#cut = true;
    this.change({ time: this.rate < 0 ? this.deck.duration - 0.001 : 0, paused: false });
  }

  /** Brings the deck in line with the clock, the mode and the wearers. */
  settle(asset = this.asset): void {
    if (this.#closed) return;
    if (asset !== this.asset || this.#loops() !== this.#loop) {
      this.asset = asset;
      this.#loop = this.#loops();
      const before = this.deck.duration;
      this.deck.load({ asset, clip: this.clip, loop: this.#loop });
      if (before !== this.deck.duration || !this.#loop) this.#laps = 0;
      if (this.#loop) this.ended = false;
    }
    const active = [...this.#wearers].filter((wearer) => wearer.active);
    this.#noteWorn(active.length > 0);

    const { mode } = this.#stage;
    const wants = this.#worn && !this.paused && !this.ended && mode !== 'paused';
    const volume = Math.max(0, ...active.map((wearer) => wearer.volume));
    const play = (running: boolean): void => {
      this.#movedAt = running ? (this.#movedAt ?? this.#stage.clock.now()) : undefined;
      const since = running ? (this.#stage.clock.now() - this.#movedAt!) / 1000 : 0;
      const rate = running ? this.rate : 0;
      // Going backwards there is always a lap before, for the picture to be decoded from.
      const laps = this.rate < 0 && this.#loop ? 1 : Math.max(0, this.#laps);
      const time = this.time + laps * this.deck.duration;
      const audible = mode === 'play' && isAudibleRate(rate);
      const motion = { time: time + since * rate, rate, audible, lasts: Infinity };
      this.deck.play({
        time,
        motion,
        statedRate: this.rate,
        playing: running && mode === 'play',
        cut: this.#cut,
        volume,
        output: this.output,
      });
      this.#cut = false;
    };
    // After a start or a seek the clock waits for the picture, or it would run past the first few.
    const underway =
      wants && this.#movedAt !== undefined && !this.#cut && this.deck.stretch !== undefined;
    play(underway);
    const { reel } = this.deck;
    // A movie does that waiting for it.
    const ready = reel && (reel.exact || reel.failure || this.#stage.clock.inMovie);
    if (wants && !underway && ready) play(true);
    if (this.#movedAt !== undefined) void this.#beat();
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#grace);
    this.#movedAt = undefined;
    this.deck.close();
    this.#onGone();
  }

  #loops(): boolean {
    return this.asset.loop || this.#stage.mode === 'preview';
  }

  #noteWorn(worn: boolean): void {
    const abandoned = this.#wearers.size === 0 && this.#grace === undefined;
    if (worn || this.#worn || abandoned) {
      clearTimeout(this.#grace);
      const { clock } = this.#stage;
      this.#keptUntil = worn ? Infinity : clock.now() + GRACE_MS;
      const lapse = (): void => {
        if (clock.inMovie) this.#grace = setTimeout(lapse, GRACE_MS);
        else this.#letGo();
      };
      this.#grace = worn ? undefined : setTimeout(lapse, GRACE_MS);
    }
    this.#worn = worn;
  }

  /** Wearers that are only switched off find a new run, which waits at the first picture. */
  #letGo(): void {
    this.close();
    this.#refreshWearers();
  }

  /** Timed by the worker, since a hidden page's own timers are slowed to one a second. */
  async #beat(): Promise<void> {
    if (this.#beating) return;
    this.#beating = true;
    while (this.#movedAt !== undefined && this.deck.file) {
      await backgroundSleep(BEAT_MS);
      if (this.#stage.clock.now() - (this.#movedAt ?? Infinity) >= BEAT_MS) this.tick();
    }
    this.#beating = false;
  }

  #refreshWearers(): void {
    for (const wearer of this.#wearers) wearer[INSIDE].refresh();
  }

  #tell(type: 'loop' | 'ended'): void {
    const wearers = [...this.#wearers].filter((wearer) => wearer.active);
    queueMicrotask(() => wearers.forEach((wearer) => wearer.dispatchEvent(new Event(type))));
  }
}
