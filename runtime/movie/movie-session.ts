import { FramewellError, messageOf } from '../../core/errors.js';
import { within } from '../../core/option-checks.js';
import { claim } from '../capture/claim.js';
import type { Playback } from '../playback/playback.js';
import { useExactColours } from '../render/software-colours.js';
import { checkAudioLength, MovieAudio } from './movie-audio.js';
import { MovieWriter, type WrittenMovie } from './movie-writer.js';
import { OfflinePlayback } from './offline-playback.js';
import type { OutputOptions } from './outputs.js';
import type { MoviePlan } from './plan.js';
import type { Scene } from './scene.js';

export interface SessionOptions extends OutputOptions {
  /** Its players follow the movie's time, and are heard in it. Default: the scene's `playback`. */
  playback?: Playback;
  /** False leaves out all audio, the scene's and its players'. Default: `true`. */
  audio?: boolean;
  /** How long to wait for a player's frame, in seconds. Default: `30`. */
  timeout?: number;
  /** Stops the render after the current sub-frame. `renderMovie` then resolves with a shorter movie. */
  signal?: AbortSignal;
}

type MovieHost = Pick<Scene, 'canvas' | 'drawAt' | 'sound' | 'playback' | 'data'>;

/** Borrows a host's canvas, players and mixer for a `MovieWriter`, and gives them back however the movie ends. */
export class MovieSession {
  readonly plan: MoviePlan;
  readonly writer: MovieWriter;
  readonly signal: AbortSignal;
  playback?: OfflinePlayback;
  audio?: MovieAudio;
  readonly #host: MovieHost;
  readonly #players?: Playback;
  readonly #hasAudio: boolean;
  readonly #timeout: number;
  readonly #cleanups: (() => unknown)[] = [];
  #failure?: FramewellError;

  /** Checks the options and claims the canvas. The caller finishes the session. */
  constructor(host: MovieHost, plan: MoviePlan, options: SessionOptions) {
    const { playback = host.playback, audio = true, timeout = 30 } = options;
    this.plan = plan;
    this.writer = new MovieWriter(plan, options);
    this.signal = options.signal ?? new AbortController().signal;
    this.#host = host;
    this.#players = playback;
    this.#hasAudio = audio && (host.sound !== undefined || playback !== undefined);
    if (this.#hasAudio) checkAudioLength(plan);
    this.#timeout = within('timeout', timeout, 0, 86_400);
    const claimed = claim(host.canvas);
    this.atEnd(() => claimed.abort());
    this.atEnd(useExactColours());
  }

  get failure(): FramewellError | undefined {
    return this.writer.failure ?? this.#failure;
  }

  /** The number of the frame to write next, counted from time 0. */
  get nextFrame(): number {
    return this.plan.firstFrame + this.writer.frames;
  }

  get wantsFrame(): boolean {
    return this.writer.frames < this.plan.frames && !this.signal.aborted && !this.failure;
  }

  /** Starts the writer, the players and the audio. With `rewind`, players restart, and are restored at the end. */
  async open({ rewind }: { rewind: boolean }): Promise<void> {
    const [host, { plan, writer }] = [this.#host, this];
    await writer.open({ hasAudio: this.#hasAudio, data: host.data === true });
    this.atEnd(() => host.drawAt?.(null));
    await host.drawAt?.({ width: plan.width, height: plan.height });
    this.playback =
      this.#players && new OfflinePlayback(this.#players, rewind, this.#timeout, this.signal);
    this.atEnd(() => this.playback?.end());
    if (!this.#hasAudio) return;
    const audio = new MovieAudio(plan, this.playback, (stereo) => writer.addAudio(stereo));
    this.audio = audio;
    this.atEnd(() => audio.close());
    this.atEnd(() => writer.frames > 0 && audio.finish(this.nextFrame / plan.fps));
    audio.routing = (await host.sound?.(audio.context)) ?? undefined;
  }

  /** Has `finish` call `step`. The steps run in reverse order. */
  atEnd(step: () => unknown): void {
    this.#cleanups.push(step);
  }

  /** Runs `work`. The first error becomes the session's `failure`, and is not thrown. */
  async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (cause) {
      const message = `The scene failed on frame ${this.nextFrame}: ${messageOf(cause)}`;
      this.#failure ??=
        cause instanceof FramewellError
          ? cause
          : new FramewellError('scene-failed', message, { cause });
    }
  }

  async finish(): Promise<WrittenMovie> {
    for (const step of this.#cleanups.reverse()) await this.attempt(step);
    await this.attempt(() => this.writer.flush());
    return this.writer.finish(this.#failure !== undefined);
  }
}
