import { FramewellError } from '../../core/errors.js';
import { clamp } from '../../core/numbers.js';
import type { ClipId, VideoAsset } from '../asset/asset.js';
import { Emitter } from '../events.js';
import type { ClipPlayer } from './clip-player.js';

export interface PlayerOptions {
  /** The whole video by default. */
  clip?: ClipId | null;
  /** `'driven'`, the default, shows the `time` that the host sets. `'free'` runs in real time. */
  clock?: 'driven' | 'free';
  active?: boolean;
  volume?: number;
  output?: AudioNode | null;
}

export interface PlayerEvents {
  /** `frame` has changed. */
  frame: Event;
  error: CustomEvent<FramewellError>;
  /** A free player has gone round. */
  loop: Event;
  /** A free player has stopped at its end. */
  ended: Event;
}

/** How a `Playback` and a shared clock reach their players. Not for hosts. */
export const INSIDE = Symbol('inside');

export interface PlayerInside {
  setAsset(asset: VideoAsset): void;
  /** Settles its state, and tells its listeners. */
  refresh(): void;
  /** Settles its state. Undefined once closed. */
  deck(): ClipPlayer | undefined;
}

/**
 * What a host's sprite wears. Setters only take note, and the state settles when it is next read
 * or in a microtask, so that a cut can be spelled in any order.
 */
export abstract class Player extends Emitter<PlayerEvents> {
  #asset: VideoAsset;
  #clip: ClipId | null;
  #active: boolean;
  #volume = 1;
  #output: AudioNode | null;
  #deck?: ClipPlayer;
  #unsettled = false;
  #scheduled = false;
  #closed = false;
  #toldIndex: number | null = null;
  #toldPreview = false;
  #toldErrors = new Set<string>();
  #waiters: PromiseWithResolvers<void>[] = [];
  readonly #onClose: () => void;

  /** @internal */
  readonly [INSIDE]: PlayerInside = {
    setAsset: (asset) => {
      this.#asset = asset;
      this.changed();
    },
    refresh: () => this.changed(),
    deck: () => this.settled(),
  };

  /** @internal */
  constructor(asset: VideoAsset, options: PlayerOptions, onClose: () => void) {
    super();
    this.#asset = asset;
    this.#clip = options.clip ?? null;
    this.#active = options.active ?? true;
    this.#output = checkedOutput(options.output);
    this.#volume = checkedVolume(options.volume ?? 1);
    this.#onClose = onClose;
    this.changed();
  }

  abstract get clock(): 'driven' | 'free';

  /** Seconds into the clip. */
  abstract get time(): number;
  abstract set time(seconds: number);

  get asset(): VideoAsset {
    return this.#asset;
  }

  /** The clip's id, or null for the whole video. */
  get clip(): ClipId | null {
    return this.#clip;
  }
  set clip(id: ClipId | null | undefined) {
    this.#clip = id ?? null;
    this.changed();
  }

  /** A player that is switched off is silent, and keeps its picture ready. */
  get active(): boolean {
    return this.#active;
  }
  set active(active: boolean) {
    this.#active = active;
    this.changed();
  }

  /** From 0 to 1. It multiplies the asset's. */
  get volume(): number {
    return this.#volume;
  }
  set volume(volume: number) {
    this.#volume = checkedVolume(volume);
    this.changed();
  }

  /** Where the sound goes, in place of the `Playback`'s choice. */
  get output(): AudioNode | null {
    return this.#output;
  }
  set output(output: AudioNode | null | undefined) {
    this.#output = checkedOutput(output);
    this.changed();
  }

  /** The picture to draw. It is on loan until the next `playback.update()`: do not close it. */
  get frame(): VideoFrame | null {
    return this.settled()?.reel?.lend() ?? null;
  }

  /** Which frame of the video that is. */
  get frameIndex(): number | null {
    return this.settled()?.reel?.frameIndex ?? null;
  }

  /** True while `frame` is a low-resolution picture of frame `frameIndex`, as it may be during a drag. */
  get preview(): boolean {
    return this.settled()?.reel?.preview ?? false;
  }

  /** Whether `frame` is the one for `time`, at full resolution. */
  get exact(): boolean {
    return this.settled()?.reel?.exact ?? false;
  }

  /** True for a short while when there is no picture yet, so that the host can hold its view. */
  get waiting(): boolean {
    return this.#active && (this.settled()?.waiting ?? false);
  }

  /** The clip's length. */
  get duration(): number {
    return this.settled()?.duration ?? 0;
  }

  /** Why the picture or the sound is missing. */
  get error(): FramewellError | null {
    const deck = this.settled();
    return deck?.error ?? deck?.soundError ?? null;
  }

  /** Resolves when `exact` is true, and rejects if it cannot become so. */
  ready(): Promise<void> {
    if (this.#closed) return Promise.reject(playerClosed());
    if (this.exact) return Promise.resolve();
    const waiter = Promise.withResolvers<void>();
    this.#waiters.push(waiter);
    this.settled()?.retry();
    this.changed();
    return waiter.promise;
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.release();
    this.#onClose();
    this.changed();
  }

  /** @internal Brings the deck in line with what has been set, and returns it. */
  protected abstract settle(): ClipPlayer;
  /** @internal */
  protected abstract release(): void;

  /** @internal Undefined once closed. */
  protected settled(): ClipPlayer | undefined {
    if (this.#closed) return undefined;
    if (this.#unsettled) {
      this.#unsettled = false;
      this.#deck = this.settle();
    }
    return this.#deck;
  }

  /** @internal */
  protected changed(): void {
    this.#unsettled = true;
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      this.#tell();
    });
  }

  #tell(): void {
    const deck = this.settled();
    const { exact, frameIndex, preview } = this;
    const failure = deck ? deck.error : playerClosed();
    for (const waiter of exact || failure ? this.#waiters.splice(0) : []) {
      if (exact) waiter.resolve();
      else waiter.reject(failure);
    }

    // A damaged stretch is one failure, however many frames it spans.
    const errors = [deck?.error, deck?.soundError].filter((error) => error !== undefined);
    const fresh = errors.filter(({ code }) => !this.#toldErrors.has(code));
    this.#toldErrors = new Set([
      ...(exact ? [] : this.#toldErrors),
      ...errors.map(({ code }) => code),
    ]);
    for (const detail of fresh) this.dispatchEvent(new CustomEvent('error', { detail }));

    if (frameIndex === this.#toldIndex && preview === this.#toldPreview) return;
    this.#toldPreview = preview;
    this.#toldIndex = frameIndex;
    this.dispatchEvent(new Event('frame'));
  }
}

function checkedVolume(volume: number): number {
  if (Number.isFinite(volume)) return clamp(volume, 0, 1);
  throw new FramewellError('bad-argument', `A volume is a number from 0 to 1, not ${volume}.`);
}

function checkedOutput(output: AudioNode | null | undefined): AudioNode | null {
  if (!output || 'connect' in output) return output ?? null;
  throw new FramewellError(
    'bad-argument',
    'An output is an AudioNode, such as context.destination.',
  );
}

export function checkedRate(rate: number): number {
  if (Number.isFinite(rate)) return rate;
  throw new FramewellError('bad-argument', `A rate is a number, such as 1 or -0.5, not ${rate}.`);
}

function playerClosed(): FramewellError {
  return new FramewellError('closed', 'The player is closed.');
}
