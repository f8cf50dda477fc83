import { badArgument, FramewellError } from '../../core/errors.js';
import { oneOf, within } from '../../core/option-checks.js';
import { sleep } from '../../core/sleep.js';
import { snapshotOf } from '../capture/snapshot.js';
import { RESOLUTIONS, takeSize } from '../../core/take-size.js';
import { MovieSession } from '../movie/movie-session.js';
import { planMovie } from '../movie/plan.js';
import type { Scene } from '../movie/scene.js';
import { SceneStepper } from '../movie/scene-stepper.js';
import type { Canvas } from '../render/renderer.js';
import type { SteppedOptions } from './record-options.js';
import { nothingRecorded, Take, type TakeResult } from './take.js';

/** A host that does not wait for `capture()` may get this many frames ahead. */
const MAX_QUEUED = 32;

/** A take that moves on one frame at a time until it is stopped. The kit steps a scene, and the host a canvas. */
export class SteppedTake extends Take {
  readonly #session: MovieSession;
  readonly #stopping: AbortController;
  /** Set if the host steps the take by calling `capture()`. */
  readonly #canvas?: Canvas;
  readonly #queue: VideoFrame[] = [];
  readonly #writing: Promise<void>;
  #frames = 0;
  #error?: FramewellError;
  /** Resolves when the take wants the host's next frame. */
  #wanted = Promise.withResolvers<void>();
  #wake = (): void => {};

  static async start(source: Canvas | Scene, options: SteppedOptions): Promise<Take> {
    if ('audio' in options && options.audio) {
      const message =
        'A live mixer cannot be stepped. Pass sound(context), which builds it on the context of the take.';
      throw badArgument(message);
    }
    const { resolution = 'source', fps = 60, samples = 1 } = options;
    const { maxDuration = 600, format = 'mp4' } = options;
    const host =
      'draw' in source ? source : { canvas: source, sound: options.sound, drawAt: options.drawAt };
    const size = takeSize(host.canvas, oneOf('resolution', resolution, RESOLUTIONS));
    const fitted = { ...size, resolution: undefined, wrongSize: 'fit' } as const;
    const duration = within('maxDuration', maxDuration, 0, 86_400);
    const plan = planMovie(host, { ...options, ...fitted, fps, samples, duration });
    const stopping = new AbortController();
    const outputs = [oneOf('format', format, ['mp4', 'mkv'] as const)];
    const { signal } = stopping;
    const session = new MovieSession(host, plan, { ...options, outputs, keep: true, signal });
    await session.attempt(() => session.open({ rewind: false }));
    if (session.failure) throw await session.finish().then(() => session.failure!);

    const take = new SteppedTake(source, session, stopping);
    await Promise.race([take.#wanted.promise, take.#writing]);
    if (session.failure) await take.result;
    return take;
  }

  private constructor(source: Canvas | Scene, session: MovieSession, stopping: AbortController) {
    const { width, height, fps } = session.plan;
    super({ width, height, fps, ...session.writer.codecs! });
    this.#session = session;
    this.#stopping = stopping;
    this.#canvas = 'draw' in source ? undefined : source;
    this.#writing = session.attempt(() =>
      'draw' in source ? this.#stepScene(source) : this.#writeCaptured(),
    );
    void this.#writing.then(() => this.end());
  }

  get time(): number {
    return (this.#frames + this.#queue.length) / this.format.fps;
  }

  /** Resolves when the players are ready for the next frame. */
  capture(): Promise<void> {
    if (!this.#canvas || this.paused || this.ended) return sleep(0);
    const frame = snapshotOf(this.#canvas);
    // Times that the host sets from here on belong to the next frame.
    if (frame) this.#session.playback?.pin();
    if (frame && this.#queue.push(frame) > MAX_QUEUED) {
      const message = 'Frames come faster than they can be written. Await capture().';
      this.#error = badArgument(message);
      this.end();
    }
    this.#wake();
    return frame ? this.#wanted.promise : Promise.resolve();
  }

  override resume(): void {
    super.resume();
    this.#wake();
  }

  protected async finish(): Promise<TakeResult> {
    // The frames that a host has captured are written first.
    if (!this.#canvas) this.#stopping.abort();
    this.#wake();
    await this.#writing;
    for (const frame of this.#queue.splice(0)) frame.close();
    const { video } = await this.#session.finish().finally(this.#wanted.resolve);
    const error = this.#session.failure ?? this.#error;
    if (!video) throw error ?? nothingRecorded();
    return { ...video, missed: 0, lostAudio: 0, error };
  }

  async #stepScene(scene: Scene): Promise<void> {
    const stepper = new SceneStepper(scene, this.#session);
    this.#wanted.resolve();
    await stepper.writeFrames(async () => {
      this.#countFrame();
      while (this.paused && !this.ended) await this.#nextChange();
    });
  }

  async #writeCaptured(): Promise<void> {
    const { writer, playback, audio } = this.#session;
    while (this.#session.wantsFrame) {
      const time = writer.frames / this.format.fps;
      await playback?.moveTo(time);
      await audio?.renderTo(time);
      if (audio) audio.clock.time = time;

      await playback?.ready();
      if (this.#queue.length === 0 && !this.ended) {
        this.#wanted.resolve();
        this.#wanted = Promise.withResolvers();
      }
      while (this.#queue.length === 0 && !this.ended) await this.#nextChange();
      if (this.#queue.length === 0) return;
      await audio?.schedulePlayers(time);
      await writer.addFrame([this.#queue[0].clone()]);
      this.#queue.shift()!.close();
      this.#countFrame();
    }
  }

  #countFrame(): void {
    if (++this.#frames === 1) this.dispatchEvent(new CustomEvent('start', { detail: this.format }));
  }

  #nextChange(): Promise<void> {
    return new Promise((wake) => (this.#wake = wake));
  }
}
