import { badArgument, FramewellError } from '../../core/errors.js';
import { clamp } from '../../core/numbers.js';
import { refuse } from '../../core/option-checks.js';
import { Emitter } from '../events.js';

export interface BasePlayerOptions {
  /** A `'driven'` player shows the `time` that the host sets, and a `'free'` one runs in real time. Default: `'driven'`. */
  clock?: 'driven' | 'free';
  /** A player that is not active is silent, and keeps its frame ready. Default: `true`. */
  active?: boolean;
  /** From 0 to 1. It multiplies the asset's volume. Default: `1`. */
  volume?: number;
  /** The node that the audio goes to. Default: the `Playback`'s output. */
  output?: AudioNode | null;
}

export interface PlayerEvents {
  /** What there is to draw has changed, also from a preview to its exact frame. */
  frame: Event;
  /** Frames or audio are missing. It fires once for each error, which is its `detail`. */
  error: CustomEvent<FramewellError>;
  /** A free player has wrapped round. */
  loop: Event;
  /** A free player has stopped at its end. */
  ended: Event;
}

/** What a clip or a sequence has to show, once its player has settled. */
export interface Presentation {
  /** Changes whenever other frames are shown. */
  readonly shown: number | string | null;
  readonly exact: boolean;
  readonly preview: boolean;
  readonly waiting: boolean;
  readonly duration: number;
  /** Why there is no exact frame, and will be none. */
  readonly error: FramewellError | undefined;
  readonly audioError: FramewellError | undefined;
  retry(): void;
}

/** What the players of clips and of sequences have in common. Within a draw, properties can be set in any order. */
export abstract class BasePlayer extends Emitter<PlayerEvents> {
  // Setters only take note. The state settles when it is next read, or else in a microtask.
  #active: boolean;
  #volume: number;
  #output: AudioNode | null;
  #presentation?: Presentation;
  #unsettled = false;
  #scheduled = false;
  #closed = false;
  #reportedShown: Presentation['shown'] = null;
  #reportedPreview = false;
  #reportedErrors = new Set<string>();
  #waiters: PromiseWithResolvers<void>[] = [];
  readonly #onClose: () => void;

  /** @internal */
  constructor(options: BasePlayerOptions, onClose: () => void) {
    super();
    this.#active = options.active ?? true;
    this.#output = checkedOutput(options.output);
    this.#volume = checkedVolume(options.volume ?? 1);
    this.#onClose = onClose;
  }

  /** Which kind of player this is. */
  abstract get clock(): 'driven' | 'free';

  /** A player that is not active is silent, and keeps its frame ready. */
  get active(): boolean {
    return this.#active;
  }
  set active(active: boolean) {
    this.#active = active;
    this.refresh();
  }

  /** From 0 to 1. It multiplies the asset's volume. */
  get volume(): number {
    return this.#volume;
  }
  set volume(volume: number) {
    this.#volume = checkedVolume(volume);
    this.refresh();
  }

  /** The node that the audio goes to, or null for the `Playback`'s output. */
  get output(): AudioNode | null {
    return this.#output;
  }
  set output(output: AudioNode | null | undefined) {
    this.#output = checkedOutput(output);
    this.refresh();
  }

  /** True while it shows a low-resolution version of a frame, as it may during a drag. */
  get preview(): boolean {
    return this.settled()?.preview ?? false;
  }

  /** Whether it shows the frame for `time`, at full resolution. */
  get exact(): boolean {
    return this.settled()?.exact ?? false;
  }

  /** True while there is no frame yet, for at most `hold` seconds, so that the host can keep its last view. */
  get waiting(): boolean {
    return this.#active && (this.settled()?.waiting ?? false);
  }

  /** The length of the clip or sequence, in seconds. */
  get duration(): number {
    return this.settled()?.duration ?? 0;
  }

  /** Why frames or audio are missing. */
  get error(): FramewellError | null {
    const presentation = this.settled();
    return presentation?.error ?? presentation?.audioError ?? null;
  }

  /** Resolves when `exact` is true, and rejects if it cannot become so. It retries what has failed before. */
  ready(): Promise<void> {
    if (this.#closed) return Promise.reject(playerClosed());
    if (this.exact) return Promise.resolve();
    const waiter = Promise.withResolvers<void>();
    this.#waiters.push(waiter);
    this.settled()?.retry();
    this.refresh();
    return waiter.promise;
  }

  /** @internal True until its videos are open, and while a free player's clock waits for its frame. */
  abstract get isStarting(): boolean;

  /** @internal What to call it in an error. */
  abstract get label(): string;

  /** Releases the player's decoder and audio. */
  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.release();
    this.#onClose();
    this.refresh();
  }

  /** @internal Brings the presentation in line with what has been set, and returns it. */
  protected abstract settle(): Presentation;
  /** @internal */
  protected abstract release(): void;

  /** @internal Undefined once closed. */
  protected settled(): Presentation | undefined {
    if (this.#closed) return undefined;
    if (this.#unsettled) {
      this.#unsettled = false;
      this.#presentation = this.settle();
    }
    return this.#presentation;
  }

  /** @internal Has the state settle again and the listeners told, after a change from anywhere. */
  refresh(): void {
    this.#unsettled = true;
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      this.#notify();
    });
  }

  #notify(): void {
    const presentation = this.settled();
    const { exact, preview } = this;
    const shown = presentation?.shown ?? null;
    const failure = presentation ? presentation.error : playerClosed();
    for (const waiter of exact || failure ? this.#waiters.splice(0) : []) {
      if (exact) waiter.resolve();
      else waiter.reject(failure);
    }

    // A damaged part of the file is one failure, however many frames it spans.
    const errors = [presentation?.error, presentation?.audioError].filter(
      (error) => error !== undefined,
    );
    const fresh = errors.filter(({ code }) => !this.#reportedErrors.has(code));
    this.#reportedErrors = new Set([
      ...(exact ? [] : this.#reportedErrors),
      ...errors.map(({ code }) => code),
    ]);
    for (const detail of fresh) this.dispatchEvent(new CustomEvent('error', { detail }));

    if (shown === this.#reportedShown && preview === this.#reportedPreview) return;
    this.#reportedPreview = preview;
    this.#reportedShown = shown;
    this.dispatchEvent(new Event('frame'));
  }
}

function checkedVolume(volume: number): number {
  return Number.isFinite(volume)
    ? clamp(volume, 0, 1)
    : refuse('A volume', 'a number from 0 to 1', volume);
}

function checkedOutput(output: AudioNode | null | undefined): AudioNode | null {
  if (!output || 'connect' in output) return output ?? null;
  throw badArgument('An output is an AudioNode, such as context.destination.');
}

export function checkedRate(rate: number): number {
  return Number.isFinite(rate) ? rate : refuse('A rate', 'a number, such as 1 or -0.5', rate);
}

function playerClosed(): FramewellError {
  return new FramewellError('closed', 'The player is closed.');
}
