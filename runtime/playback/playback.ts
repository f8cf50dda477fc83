import { FramewellError } from '../../core/errors.js';
import { oneOf } from '../../core/option-checks.js';
import type { VideoAsset } from '../asset/asset.js';
import { Emitter } from '../events.js';
import type { Locator } from '../library/locate.js';
import type { Sequence } from '../sequence/sequence.js';
import type { AudioOutput } from './audio/audio-output.js';
import { LiveAudioOutput } from './audio/live-audio-output.js';
import type { BasePlayerOptions } from './base-player.js';
import { continuing, pageClock, type Clock } from './clock.js';
import type { PlaybackContext, PlaybackMode } from './context.js';
import { DrivenPlayer } from './driven-player.js';
import { hold, isPaused } from './free-clock.js';
import { FreePlayer } from './free-player.js';
import { LentFrames } from './lent-frames.js';
import type { Player, PlayerOptions } from './player.js';
import { DrivenSequence } from './sequence/driven-sequence.js';
import { FreeSequence } from './sequence/free-sequence.js';
import type { SequencePlayer, SequencePlayerOptions } from './sequence/sequence-player.js';
import { SharedClock } from './shared-clock.js';

export interface PlaybackOptions {
  /** Resolves a `src` of the form `library:<id>`. */
  library?: Locator;
  /** The context that audio plays in. Default: one that the kit makes, unless there is an `output`. */
  audioContext?: AudioContext;
  /** Gives the node that an asset's audio goes to. Default: the context's destination. */
  output?: (asset: VideoAsset) => AudioNode | null | undefined;
  /** The time that free players run by, and that timeouts are measured in. Default: real time. */
  clock?: Clock;
  /** The mode to start in. Default: `'play'`. */
  mode?: PlaybackMode;
  /** How long a player with no frame stays `waiting`, in seconds. Default: `0.3`. */
  hold?: number;
}

export interface PlaybackEvents {
  /** `soundBlocked` has changed. */
  soundblockedchange: Event;
}

export interface Readiness {
  /** Players whose frame had not come at the timeout. */
  late: (Player | SequencePlayer)[];
  /** Players whose frame will not come. Their `error` says why. */
  failed: (Player | SequencePlayer)[];
}

/** What a movie controls a `Playback` with. */
export interface Takeover {
  readonly players: ReadonlySet<Player | SequencePlayer>;
  readonly output: PlaybackOptions['output'];
  /** Until the next `advance`, driven players keep their frames whatever times they are given. */
  pin(): void;
  /** Call it when the movie's clock has moved. */
  advance(): void;
  end(): void;
}

const MODES: PlaybackMode[] = ['play', 'paused', 'preview'];

/** The players of one host, or of one view in it. */
export class Playback extends Emitter<PlaybackEvents> {
  readonly #context: PlaybackContext;
  readonly #own: { clock: Clock; audio: LiveAudioOutput };
  readonly #players = new Set<Player | SequencePlayer>();
  readonly #clocks = new Set<SharedClock>();
  readonly #freeSequences = new Set<FreeSequence>();
  #previewed = false;
  #closed = false;

  constructor(options: PlaybackOptions = {}) {
    super();
    const { library, clock = pageClock, hold = 0.3, mode = 'play' } = options;
    const onBlockedChange = (): boolean => this.dispatchEvent(new Event('soundblockedchange'));
    this.#own = { clock, audio: new LiveAudioOutput(options, clock, onBlockedChange) };
    const lentFrames = new LentFrames();
    this.#context = {
      ...this.#own,
      library,
      lentFrames,
      hold,
      mode: 'play',
      previews: true,
      pinned: false,
    };
    this.mode = mode;
  }

  /**
   * `'paused'` holds free players and silences all players. In `'preview'` free players loop silently and
   * driven ones are heard. Going from `'preview'` to `'play'` restarts the free ones.
   */
  get mode(): PlaybackMode {
    return this.#context.mode;
  }
  set mode(mode: PlaybackMode) {
    if (oneOf('A mode', mode, MODES) === this.mode) return;
    this.#tick();
    this.#context.mode = mode;
    if (mode === 'play' && this.#previewed) for (const clock of this.#freeClocks) clock.restart();
    if (mode !== 'paused') this.#previewed = mode === 'preview';
    this.#refresh();
  }

  /** True while there is audio to play and its context is not running, as under the browser's autoplay rule. */
  get soundBlocked(): boolean {
    return this.#own.audio.blocked;
  }

  /** True while any player has no frame to show yet. */
  get waiting(): boolean {
    return this.#players.values().some((player) => player.waiting);
  }

  /** Makes a player. Close it when you are done, or close the whole `Playback`. */
  player(asset: VideoAsset, options: PlayerOptions & { clock: 'free' }): FreePlayer;
  player(asset: VideoAsset, options?: PlayerOptions & { clock?: 'driven' }): DrivenPlayer;
  player(asset: VideoAsset, options?: PlayerOptions): DrivenPlayer | FreePlayer;
  player(asset: VideoAsset, options: PlayerOptions = {}): DrivenPlayer | FreePlayer {
    const isFree = this.#isFree(options);
    checkAsset(asset);
    const onClose = (): void => void this.#players.delete(player);
    const player: DrivenPlayer | FreePlayer = isFree
      ? new FreePlayer((free) => this.#clockFor(free), asset, options, onClose)
      : new DrivenPlayer(this.#context, asset, options, onClose);
    this.#players.add(player);
    return player;
  }

  /** Makes a player for a sequence. Close it when you are done, or close the whole `Playback`. */
  sequence(sequence: Sequence, options: SequencePlayerOptions & { clock: 'free' }): FreeSequence;
  sequence(
    sequence: Sequence,
    options?: SequencePlayerOptions & { clock?: 'driven' },
  ): DrivenSequence;
  sequence(sequence: Sequence, options?: SequencePlayerOptions): DrivenSequence | FreeSequence;
  sequence(sequence: Sequence, options: SequencePlayerOptions = {}): DrivenSequence | FreeSequence {
    const onClose = (): void => {
      this.#players.delete(player);
      this.#freeSequences.delete(player as FreeSequence);
    };
    const Kind = this.#isFree(options) ? FreeSequence : DrivenSequence;
    const player = new Kind(this.#context, sequence, options, onClose);
    this.#players.add(player);
    if (player.clock === 'free') this.#freeSequences.add(player);
    return player;
  }

  /** Call it once in each draw, before drawing. It moves free players on, and closes the frames of earlier draws. */
  update(): void {
    this.#tick();
    this.#context.lentFrames.close();
  }

  /** Gives an edited asset to every player whose asset has the same id. A sequence has its own: see `putAsset`. */
  setAsset(asset: VideoAsset): void {
    checkAsset(asset);
    for (const player of this.#players)
      if ('asset' in player && player.asset.id === asset.id) player.refresh(asset);
  }

  /** Waits for every player's exact frame, for at most `timeout` seconds (3 if omitted). It never rejects. */
  async ready(options: { timeout?: number } = {}): Promise<Readiness> {
    const { timeout = 3 } = options;
    const late = new Set(this.#players);
    const failed: Readiness['failed'] = [];
    const waits = [...late].map((player) =>
      player
        .ready()
        .catch(() => player.error && failed.push(player))
        .then(() => late.delete(player)),
    );
    const timeUp = Promise.withResolvers<void>();
    const cancel = timeout < Infinity ? this.#own.clock.after(timeout, timeUp.resolve) : undefined;
    await Promise.race([Promise.all(waits), timeUp.promise]);
    cancel?.();
    return { late: [...late], failed: [...failed] };
  }

  /** @internal Puts the players on a movie's time and audio. With `rewind` they start over, and are put back at the end. */
  takeOver(now: Clock['now'], audio: AudioOutput, rewind: boolean): Takeover {
    const context = this.#context;
    if (context.audio !== this.#own.audio)
      throw new FramewellError('already-recording', 'This Playback is part of another movie.');
    const use = (clock: Clock, output: AudioOutput, previews: boolean): void => {
      Object.assign(context, { clock: continuing(context.clock, clock), audio: output, previews });
      this.#refresh();
    };
    // A free player joins its clock when it first settles.
    this.#settle();
    this.#tick();
    use({ now, after: (...timer) => this.#own.clock.after(...timer) }, audio, false);
    const putBack = rewind ? this.#rewind() : undefined;
    return {
      players: this.#players,
      output: this.#own.audio.hostOutput,
      pin: () => {
        this.#settle();
        context.pinned = true;
      },
      advance: () => {
        context.pinned = false;
        this.update();
        this.#refresh();
      },
      end: () => {
        context.pinned = false;
        putBack?.();
        use(this.#own.clock, this.#own.audio, true);
      },
    };
  }

  /** Closes all its players. */
  close(): void {
    this.#closed = true;
    for (const player of this.#players) player.close();
    for (const clock of this.#clocks) clock.close();
    this.#context.lentFrames.close();
    this.#own.audio.close();
  }

  /** Returns the function that undoes it. */
  #rewind(): () => void {
    const { mode } = this;
    const settings = [...this.#players].map((player) => {
      const { active, volume, output, time } = player;
      const own = {
        ...('clip' in player && { clip: player.clip }),
        ...(player.clock === 'driven' && { time }),
      };
      return [player, { active, volume, output, ...own }] as const;
    });
    const values = this.#freeClocks.map((clock) => [clock, clock.value] as const);
    this.#context.mode = 'play';
    for (const [clock, value] of values) if (!isPaused(value)) clock.restart();
    return () => {
      this.#context.mode = mode;
      for (const [player, setting] of settings) Object.assign(player, setting);
      for (const [clock, value] of values) clock.change(() => hold(value));
    };
  }

  get #freeClocks(): (SharedClock | FreeSequence)[] {
    return [...this.#clocks, ...this.#freeSequences];
  }

  /** Throws unless a player can be made with this clock. */
  #isFree({ clock = 'driven' }: BasePlayerOptions): boolean {
    if (this.#closed) throw new FramewellError('closed', 'The Playback is closed.');
    return oneOf("A player's clock", clock, ['driven', 'free']) === 'free';
  }

  #tick(): void {
    for (const clock of this.#freeClocks) clock.tick();
  }

  #settle(): void {
    for (const player of this.#players) void player.exact;
  }

  #refresh(): void {
    for (const player of this.#players) player.refresh();
  }

  #clockFor(player: Player): SharedClock {
    const shared = this.#clocks.values().find((clock) => clock.suits(player));
    if (shared) return shared;
    const clock: SharedClock = new SharedClock(this.#context, player, () =>
      this.#clocks.delete(clock),
    );
    this.#clocks.add(clock);
    return clock;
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
