import { FramewellError } from '../../core/errors.js';
import type { VideoAsset } from '../asset/asset.js';
import { Emitter } from '../events.js';
import type { Locator } from '../library/locate.js';
import type { PlaybackMode, PlaybackContext } from './clip-player.js';
import { DrivenPlayer } from './driven-player.js';
import { OfflinePlayback } from '../movie/offline-playback.js';
import { FreePlayer } from './free-player.js';
import { SharedClock } from './shared-clock.js';
import { LentFrames } from './lent-frames.js';
import { INSIDE, type Player, type PlayerOptions } from './player.js';
import { Speaker, type SpeakerOptions } from './audio/live-output.js';
import { StageClock } from './clock.js';

export interface PlaybackOptions extends SpeakerOptions {
  /** Resolves a `src` of the form `library:<id>`. */
  library?: Locator;
  mode?: PlaybackMode;
  /** How long a player without its picture stays `waiting`, in seconds. 0.3 by default. */
  hold?: number;
}

export interface PlaybackEvents {
  /** `soundBlocked` has changed. */
  soundblockedchange: Event;
}

export interface Readiness {
  /** Players whose picture had not come when the time was up. */
  late: Player[];
  /** Players whose picture will not come. Their `error` says why. */
  failed: Player[];
}

const MODES: PlaybackMode[] = ['play', 'paused', 'preview'];

/** The players of one host, or of one view in it. */
export class Playback extends Emitter<PlaybackEvents> {
  readonly #stage: PlaybackContext;
  readonly #players = new Set<Player>();
  readonly #runs = new Set<SharedClock>();
  #previewed = false;
  #closed = false;

  constructor(options: PlaybackOptions = {}) {
    super();
    this.#stage = {
      library: options.library,
      loans: new LentFrames(),
      speaker: new Speaker(options, () => this.dispatchEvent(new Event('soundblockedchange'))),
      hold: options.hold ?? 0.3,
      clock: new StageClock(),
      mode: 'play',
      pinned: false,
    };
    this.mode = options.mode ?? 'play';
  }

  /**
   * `'paused'` holds free players and silences all. In `'preview'` free players loop silently and
   * driven ones are heard. Going from there to `'play'` restarts the free ones.
   */
  get mode(): PlaybackMode {
    return this.#stage.mode;
  }
  set mode(mode: PlaybackMode) {
    if (!MODES.includes(mode)) {
      throw new FramewellError(
        'bad-argument',
        `A mode is one of ${MODES.join(', ')}, not ${mode}.`,
      );
    }
    if (mode === this.mode) return;
    for (const run of this.#runs) run.tick();
    this.#stage.mode = mode;
    if (mode === 'play' && this.#previewed) for (const run of this.#runs) run.restart();
    if (mode !== 'paused') this.#previewed = mode === 'preview';
    for (const player of this.#players) player[INSIDE].refresh();
  }

  /** Whether there is sound to play and its context is not running, as under the autoplay rule. */
  get soundBlocked(): boolean {
    return this.#stage.speaker.blocked;
  }

  /** Whether any player is `waiting` for its picture. */
  get waiting(): boolean {
    return this.#players.values().some((player) => player.waiting);
  }

  /** The caller closes the player, or this `Playback`. */
  player(asset: VideoAsset, options: PlayerOptions & { clock: 'free' }): FreePlayer;
  player(asset: VideoAsset, options?: PlayerOptions & { clock?: 'driven' }): DrivenPlayer;
  player(asset: VideoAsset, options?: PlayerOptions): DrivenPlayer | FreePlayer;
  player(asset: VideoAsset, options: PlayerOptions = {}): DrivenPlayer | FreePlayer {
    if (this.#closed) throw new FramewellError('closed', 'The Playback is closed.');
    checkAsset(asset);
    const { clock = 'driven' } = options;
    if (clock !== 'driven' && clock !== 'free') {
      throw new FramewellError('bad-argument', "A player's clock is 'driven' or 'free'.");
    }
    const onClose = (): void => void this.#players.delete(player);
    const player: DrivenPlayer | FreePlayer =
      clock === 'free'
        ? new FreePlayer((wearer) => this.#runFor(wearer), asset, options, onClose)
        : new DrivenPlayer(this.#stage, asset, options, onClose);
    this.#players.add(player);
    return player;
  }

  /** Call it once per draw, before drawing. It moves free clocks and ends the last draw's loans. */
  update(): void {
    for (const run of this.#runs) run.tick();
    this.#stage.loans.end();
  }

  /** Gives an edited asset to every player of the asset with its id. */
  setAsset(asset: VideoAsset): void {
    checkAsset(asset);
    for (const player of this.#players) {
      if (player.asset.id === asset.id) player[INSIDE].setAsset(asset);
    }
  }

  /** Waits for every player's picture, for at most `timeout` seconds. It never rejects. */
  async ready({ timeout = 3 } = {}): Promise<Readiness> {
    const late = new Set(this.#players);
    const failed: Player[] = [];
    const waits = [...late].map((player) =>
      player
        .ready()
        .catch(() => player.error && failed.push(player))
        .then(() => late.delete(player)),
    );
    const timeUp = Promise.withResolvers<void>();
    const timer = timeout < Infinity ? setTimeout(timeUp.resolve, timeout * 1000) : undefined;
    await Promise.race([Promise.all(waits), timeUp.promise]);
    clearTimeout(timer);
    return { late: [...late], failed: [...failed] };
  }

  /** @internal Hands the players to a movie, until that ends the filming. */
  film(fromStart: boolean): OfflinePlayback {
    return new OfflinePlayback(this.#stage, this.#players, this.#runs, fromStart);
  }

  close(): void {
    this.#closed = true;
    for (const player of this.#players) player.close();
    for (const run of this.#runs) run.close();
    this.#stage.loans.end();
    this.#stage.speaker.close();
  }

  #runFor(player: Player): SharedClock {
    const shared = this.#runs.values().find((run) => run.suits(player));
    if (shared) return shared;
    const run: SharedClock = new SharedClock(this.#stage, player, () => this.#runs.delete(run));
    this.#runs.add(run);
    return run;
  }
}

function checkAsset(asset: VideoAsset): void {
  if (typeof asset?.src === 'string' && Array.isArray(asset.clips) && Number.isFinite(asset.volume))
    return;
  throw new FramewellError(
    'bad-asset',
    'This is not an asset. Get one from createAsset or parseAsset.',
  );
}
