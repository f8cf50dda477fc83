import { FramewellError } from '../../codec/errors.js';
import type { Size } from '../../codec/size.js';
import type { Codecs } from '../../codec/write/plan.js';
import type { StoredTake } from '../../codec/write/store/take-folder.js';
import { Emitter } from '../events.js';

export interface TakeFormat extends Size, Codecs {
  fps: number;
}

export type TakeWarning = { message: string } & (
  | { code: 'slow'; fps: number }
  | { code: 'missed'; missed: number; frames: number }
  | { code: 'not-recording' }
);

export interface TakeResult extends StoredTake {
  /** Frames that were left out because the machine could not keep up. */
  readonly missed: number;
  /** Why it ended early, if it did. The file holds all that came before. */
  readonly error?: FramewellError;
}

export interface TakeEvents {
  /** The first picture is in. */
  start: CustomEvent<TakeFormat>;
  warning: CustomEvent<TakeWarning>;
  /** It has stopped recording, through `stop()` or by itself. `result` follows. */
  end: Event;
}

/** A recording that is being made. */
export abstract class Take extends Emitter<TakeEvents> {
  readonly format: TakeFormat;
  paused = false;
  ended = false;
  readonly #result = Promise.withResolvers<TakeResult>();
  #stopped = false;

  /** @internal */
  constructor(format: TakeFormat) {
    super();
    this.format = format;
    // A take that ends by itself may have nobody waiting yet.
    this.result.catch(() => {});
  }

  /** How long it is so far, in seconds. */
  abstract get time(): number;

  /** Settles once it has ended, however that came about, and its file is made. */
  get result(): Promise<TakeResult> {
    return this.#result.promise;
  }

  /** Call it after each draw. Only a take that is not in real time gives something to wait for. */
  abstract capture(): Promise<void> | void;

  /** Leaves the time until `resume()` out of picture and sound. */
  pause(): void {
    this.paused = true;
  }

  resume(): void {
    this.paused = false;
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
    this.ended = true;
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
