import { FramewellError } from '../../core/errors.js';
import type { Size } from '../../core/size.js';
import type { Codecs } from '../../codec/write/plan.js';
import type { StoredTake } from '../../codec/write/store/take-folder.js';
import { Emitter } from '../events.js';

export interface TakeFormat extends Size, Codecs {
  fps: number;
}

export type TakeWarning = { message: string } & (
  | { code: 'slow'; fps: number }
  | { code: 'missed'; missed: number; frames: number }
  | { code: 'audio-lost' }
  | { code: 'not-recording' }
);

export interface TakeResult extends StoredTake {
  /** Frames that were left out because the machine could not keep up. */
  readonly missed: number;
  /** Seconds of silence in place of audio that a running context did not deliver. */
  readonly lostAudio: number;
  /** Why it ended early, if it did. The file holds all that came before. */
  readonly error?: FramewellError;
}

export interface TakeEvents {
  /** The first frame has been recorded. */
  start: CustomEvent<TakeFormat>;
  /** Something is wrong, such as missed frames or lost audio, but the take is still usable. */
  warning: CustomEvent<TakeWarning>;
  /** It has stopped recording, through `stop()` or by itself. `result` follows. */
  end: Event;
}

/** A recording that is being made. */
export abstract class Take extends Emitter<TakeEvents> {
  readonly #result = Promise.withResolvers<TakeResult>();
  readonly #format: Readonly<TakeFormat>;
  #paused = false;
  #ended = false;
  #stopped = false;

  /** @internal */
  constructor(format: TakeFormat) {
    super();
    this.#format = Object.freeze(format);
    // Avoids an unhandled rejection if the take fails before anyone awaits `result`.
    this.result.catch(() => {});
  }

  /** The take's size, frame rate and codecs. */
  get format(): Readonly<TakeFormat> {
    return this.#format;
  }

  /** True from `pause()` until `resume()`. */
  get paused(): boolean {
    return this.#paused;
  }

  /** True once the take has stopped recording. */
  get ended(): boolean {
    return this.#ended;
  }

  /** How long it is so far, in seconds. */
  abstract get time(): number;

  /** Settles once the take has ended, by `stop()` or by itself, and its file is made. */
  get result(): Promise<TakeResult> {
    return this.#result.promise;
  }

  /** Call it after each draw of a canvas. In a stepped take, await it before you draw the next frame. */
  abstract capture(): Promise<void> | void;

  /** Pauses the take. The time until `resume()` is left out of the video and the audio. */
  pause(): void {
    this.#paused = true;
  }

  /** Continues after `pause()`. */
  resume(): void {
    this.#paused = false;
  }

  /** Ends the take if it is still running, and gives its file. */
  stop(): Promise<TakeResult> {
    if (this.#stopped)
      this.warn({ code: 'not-recording', message: 'The take was stopped already.' });
    this.#stopped = true;
    this.end();
    return this.result;
  }

  /** @internal Called once. */
  protected abstract finish(): Promise<TakeResult>;

  /** @internal */
  protected end(): void {
    if (this.ended) return;
    this.#ended = true;
    this.#result.resolve(this.finish());
    this.dispatchEvent(new Event('end'));
  }

  /** @internal */
  protected warn(detail: TakeWarning): void {
    this.dispatchEvent(new CustomEvent('warning', { detail }));
  }
}

export function nothingRecorded(): FramewellError {
  return new FramewellError('no-picture', 'The take ended before it had a picture.');
}
