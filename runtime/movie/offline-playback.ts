import { unlessAborted } from '../../core/abort.js';
import { FramewellError } from '../../core/errors.js';
import type { VideoAsset } from '../asset/asset.js';
import type { ClipPlayer, PlaybackContext } from '../playback/clip-player.js';
import type { SharedClock } from '../playback/shared-clock.js';
import { INSIDE, type Player } from '../playback/player.js';
import { MovieVoice, type Stand } from '../playback/audio/offline-audio.js';

/** A movie's sound, as its players see it. */
export interface Mixer {
  readonly context: BaseAudioContext;
  /** The scene's choice. */
  outputFor(asset: VideoAsset): AudioNode | null | undefined;
}

/** A `Playback` while a movie is made of it: on the movie's clock, and off the speakers. */
export class OfflinePlayback {
  readonly #stage: PlaybackContext;
  readonly #players: ReadonlySet<Player>;
  readonly #runs: ReadonlySet<SharedClock>;
  readonly #voices = new Map<ClipPlayer, MovieVoice>();
  readonly #undo: (() => void)[] = [];

  /** With `fromStart`, free players start over, and all are put back at the end. */
  constructor(
    stage: PlaybackContext,
    players: ReadonlySet<Player>,
    runs: ReadonlySet<SharedClock>,
    fromStart: boolean,
  ) {
    if (stage.clock.inMovie) {
      throw new FramewellError('already-recording', 'This Playback is part of another movie.');
    }
    this.#stage = stage;
    this.#players = players;
    this.#runs = runs;
    // A free player joins its run when it first settles.
    for (const player of players) player[INSIDE].deck();
    for (const run of runs) run.tick();
    stage.clock.setMovieTime(0);
    if (fromStart) this.#rewind();
    this.#refresh();
  }

  /** Whether any player could be heard. */
  get hasSound(): boolean {
    return this.#players.values().some(({ asset }) => asset.hasAudio);
  }

  /** Begins the frame at the movie's `time`. */
  moveTo(time: number): void {
    this.#stage.pinned = false;
    this.#stage.clock.setMovieTime(time);
    for (const run of this.#runs) run.tick();
    this.#stage.loans.end();
    this.#refresh();
  }

  /** Until the next frame, driven players keep their pictures whatever times they are given. */
  pin(): void {
    for (const player of this.#players) player[INSIDE].deck();
    this.#stage.pinned = true;
  }

  /** Waits for every active player's exact picture, or for a frame that is not drawn, for its video to open. */
  async ready(drawn: boolean, seconds: number, signal: AbortSignal): Promise<void> {
    const lacks = (player: Player): boolean =>
      player.active && !(drawn ? player.exact : player[INSIDE].deck()?.stretch);
    for (let player; !signal.aborted && (player = this.#players.values().find(lacks));) {
      const late = AbortSignal.timeout(seconds * 1000);
      await unlessAborted(player.ready(), AbortSignal.any([signal, late])).catch(
        failAbout(player, late, seconds, signal),
      );
    }
  }

  /** Schedules the players' sound up to the movie's time `at`. */
  async sound(at: number, mixer: Mixer): Promise<void> {
    const decks = new Set(this.#players.values().map((player) => player[INSIDE].deck()!));
    for (const deck of new Set([...decks, ...this.#voices.keys()])) {
      const file = decks.has(deck) && deck.file?.hasAudio ? deck.file : undefined;
      const voice = this.#voices.get(deck);
      if (voice && voice.file !== file) {
        await voice.advance(at, undefined);
        voice.close();
        this.#voices.delete(deck);
      }
      if (!file) continue;
      if (!this.#voices.has(deck)) this.#voices.set(deck, new MovieVoice(file));
      await this.#voices
        .get(deck)!
        .advance(at, this.#standOf(deck, mixer))
        .catch(({ code, message }: FramewellError) => {
          throw new FramewellError(
            code,
            `The sound of "${deck.asset.name}" failed. ${message} With a volume of 0 it is left out.`,
          );
        });
    }
  }

  /** Plays the last frame's sound out. */
  async endSound(at: number): Promise<void> {
    for (const voice of this.#voices.values()) await voice.advance(at, undefined);
  }

  end(): void {
    for (const voice of this.#voices.values()) voice.close();
    this.#stage.pinned = false;
    for (const undo of this.#undo) undo();
    this.#stage.clock.endMovie();
    this.#refresh();
  }

  #standOf({ stretch, moment, asset }: ClipPlayer, mixer: Mixer): Stand | undefined {
    if (!stretch || !moment?.playing) return undefined;
    // Nodes of the host's live context cannot take part.
    const outputs = [moment.output, mixer.outputFor(asset), this.#stage.speaker.choiceFor(asset)];
    const output =
      outputs.find((node) => node?.context === mixer.context) ?? mixer.context.destination;
    return { stretch, time: moment.time, level: asset.volume * moment.volume, output };
  }

  #rewind(): void {
    const stage = this.#stage;
    const { mode } = stage;
    stage.mode = 'play';
    this.#undo.push(() => (stage.mode = mode));
    for (const player of this.#players) {
      const { clip, active, volume, output, time } = player;
      const driven = player.clock === 'driven' && { time };
      this.#undo.push(() => Object.assign(player, { clip, active, volume, output }, driven));
    }
    for (const run of this.#runs) {
      const { time, rate, paused } = run;
      this.#undo.push(() => run.change({ time, rate, paused }));
      if (!paused) run.restart();
    }
  }

  #refresh(): void {
    for (const player of this.#players) player[INSIDE].refresh();
  }
}

function failAbout(
  player: Player,
  late: AbortSignal,
  seconds: number,
  signal: AbortSignal,
): () => void {
  return () => {
    const { error, asset } = player;
    if (signal.aborted || !player[INSIDE].deck()) return;
    const about = `The picture of "${asset.name}"`;
    if (error && !late.aborted)
      throw new FramewellError(error.code, `${about} failed. ${error.message}`);
    throw new FramewellError('picture-late', `${about} did not come within ${seconds} s.`);
  };
}
