import { FramewellError } from '../../core/errors.js';
import { sleep } from '../../core/sleep.js';
import { snapshotOf } from './canvas-source.js';
import { oneOf, within } from '../../core/option-checks.js';
import type { RecordOptions } from './record.js';
import { RESOLUTIONS, takeSize } from '../capture/take-size.js';
import { nothingRecorded, Take, type TakeFormat, type TakeResult } from './take.js';
import type { Canvas } from '../render/renderer.js';
import { planMovie } from '../movie/plan.js';
import { produce, type Movie, type MovieOptions } from '../movie/render-movie.js';
import type { Scene } from '../movie/scene.js';

type FromTakes =
  'name' | 'resolution' | 'format' | 'bitrate' | 'maxBytes' | 'playback' | 'drawAt' | 'processor';
type FromMovies =
  'fps' | 'samples' | 'shutter' | 'shutterPhase' | 'shutterSamples' | 'settings' | 'timeout';

export interface SteppedOptions
  extends Pick<RecordOptions, FromTakes>, Pick<MovieOptions, FromMovies> {
  realTime: false;
  /** In seconds. 10 minutes by default. */
  maxDuration?: number;
  /** As a scene's, for a source that is a canvas. */
  sound?: Scene['sound'];
}

/** A host that does not wait for `capture()` may get this many frames ahead. */
const MOST_WAITING = 32;

/** A take that moves on one frame at a time, until it is stopped. */
export class SteppedTake extends Take {
  readonly #stopping = new AbortController();
  /** The canvas of a host that paces the take itself. */
  readonly #canvas?: Canvas;
  readonly #captured: VideoFrame[] = [];
  #movie!: Promise<Movie>;
  #frames = 0;
  #error?: FramewellError;
  /** Resolves when the take wants the host's next picture. */
  #wanted = Promise.withResolvers<void>();
  #wake = (): void => {};

  static async start(source: Canvas | Scene, options: SteppedOptions): Promise<Take> {
    if ('audio' in options && options.audio) {
      const message =
        'A live mixer cannot be stepped. Pass sound(context), which builds it on the context of the take.';
      throw new FramewellError('bad-argument', message);
    }
    const {
      maxDuration = 600,
      format = 'mp4',
      resolution = 'source',
      fps = 60,
      samples = 1,
    } = options;
    const canvas = 'draw' in source ? source.canvas : source;
    const size = takeSize(canvas, oneOf('resolution', resolution, RESOLUTIONS));
    const duration = within('maxDuration', maxDuration, 0, 86_400);
    const frames = {
      ...options,
      ...size,
      resolution: undefined,
      fps,
      duration,
      wrongSize: 'fit' as const,
      samples: canvas === source ? 1 : samples,
    };
    const take = new SteppedTake(
      { ...size, fps: planMovie({ canvas }, frames).fps } as TakeFormat,
      'draw' in source ? undefined : source,
    );
    const scene = 'draw' in source ? source : take.#hostPacedScene(source, options);
    await take.#run({
      ...frames,
      scene,
      outputs: [oneOf('format', format, ['mp4', 'mkv'])],
      keep: true,
    });
    return take;
  }

  private constructor(format: TakeFormat, canvas: Canvas | undefined) {
    super(format);
    this.#canvas = canvas;
  }

  get time(): number {
    return (this.#frames + this.#captured.length) / this.format.fps;
  }

  /** Resolves when the players are ready for the next frame. */
  capture(): Promise<void> {
    if (!this.#canvas || this.paused || this.ended) return sleep(0);
    const frame = snapshotOf(this.#canvas);
    if (frame && this.#captured.push(frame) > MOST_WAITING) {
      this.#error = new FramewellError(
        'bad-argument',
        'Frames come faster than they can be written. Await capture().',
      );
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
    // What a host has captured is written first.
    if (!this.#canvas) this.#stopping.abort();
    this.#wake();
    const { video } = await this.#movie.finally(() => {
      for (const frame of this.#captured.splice(0)) frame.close();
      this.#wanted.resolve();
    });
    if (!video) throw nothingRecorded();
    return { ...video, missed: 0, lostAudio: 0, error: this.#error };
  }

  /** Resolves once the first frame is wanted. */
  async #run(options: MovieOptions): Promise<void> {
    const ready = this.#wanted;
    const onProgress = async (): Promise<void> => {
      this.#captured.shift()?.close();
      if (++this.#frames === 1)
        this.dispatchEvent(new CustomEvent('start', { detail: this.format }));
      while (!this.#canvas && this.paused && !this.ended) await this.#nextChange();
    };
    this.#movie = produce(
      { ...options, signal: this.#stopping.signal, onProgress },
      {
        live: true,
        hostPaced: this.#canvas !== undefined,
        ready: (codecs) => {
          this.setCodecs(codecs);
          if (!this.#canvas) ready.resolve();
        },
        endedEarly: (error) => (this.#error = error),
      },
    );
    await Promise.race([ready.promise, this.#movie]);
    void this.#movie.catch(() => {}).then(() => this.end());
  }

  #hostPacedScene(canvas: Canvas, { sound, drawAt }: SteppedOptions): Scene {
    const draw = async (): Promise<VideoFrame | false> => {
      if (this.#captured.length === 0) {
        this.#wanted.resolve();
        this.#wanted = Promise.withResolvers();
      }
      while (this.#captured.length === 0 && !this.ended) await this.#nextChange();
      if (this.#captured.length === 0) this.#stopping.abort();
      return this.#captured[0] ?? false;
    };
    return { canvas, draw, sound, drawAt };
  }

  #nextChange(): Promise<void> {
    return new Promise((wake) => (this.#wake = wake));
  }
}
