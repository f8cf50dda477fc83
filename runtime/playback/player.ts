import { badArgument, FramewellError } from '../../core/errors.js';
import { clamp } from '../../core/numbers.js';
import { refuse } from '../../core/option-checks.js';
import type { ClipId, VideoAsset } from '../asset/asset.js';
import { Emitter } from '../events.js';
import type { ClipPlayer } from './clip-player.js';

export interface PlayerOptions {
  /** A clip's id, or null for the whole video. Default: `null`. */
  clip?: ClipId | null;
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
  /** `frame` has changed, also from a preview to its exact frame. */
  frame: Event;
  /** Frames or audio are missing. It fires once for each error, which is its `detail`. */
  error: CustomEvent<FramewellError>;
  /** A free player has wrapped round. */
  loop: Event;
  /** A free player has stopped at its end. */
  ended: Event;
}

/** Gives the frame of a clip to draw, and plays its audio. Within a draw, properties can be set in any order. */
export abstract class Player extends Emitter<PlayerEvents> {
  // Setters only take note. The state settles when it is next read, or else in a microtask.
  #asset: VideoAsset;
  #clip: ClipId | null;
  #active: boolean;
  #volume = 1;
  #output: AudioNode | null;
  #clipPlayer?: ClipPlayer;
  #unsettled = false;
  #scheduled = false;
  #closed = false;
  #reportedIndex: number | null = null;
  #reportedPreview = false;
  #reportedErrors = new Set<string>();
  #waiters: PromiseWithResolvers<void>[] = [];
  readonly #onClose: () => void;

  /** @internal */
  constructor(asset: VideoAsset, options: PlayerOptions, onClose: () => void) {
    super();
    this.#asset = asset;
    this.#clip = options.clip ?? null;
    this.#active = options.active ?? true;
    this.#output = checkedOutput(options.output);
    this.#volume = checkedVolume(options.volume ?? 1);
    this.#onClose = onClose;
    this.refresh();
  }

  /** Which kind of player this is. */
  abstract get clock(): 'driven' | 'free';

  /** Seconds into the clip. */
  abstract get time(): number;
  abstract set time(seconds: number);

  /** The asset, as it was last given to `player` or `setAsset`. */
  get asset(): VideoAsset {
    return this.#asset;
  }

  /** The clip's id, or null for the whole video. */
  get clip(): ClipId | null {
    return this.#clip;
  }
  set clip(id: ClipId | null | undefined) {
    this.#clip = id ?? null;
    this.refresh();
  }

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

  /** The frame to draw. It stays valid until the next `playback.update()`. Never close it. */
  get frame(): VideoFrame | null {
    return this.settled()?.presenter?.lend() ?? null;
  }

  /** The number of `frame` in the video, from 0. */
  get frameIndex(): number | null {
    return this.settled()?.presenter?.frameIndex ?? null;
  }

  /** True while `frame` is a low-resolution version of frame `frameIndex`, as it may be during a drag. */
  get preview(): boolean {
    return this.settled()?.presenter?.preview ?? false;
  }

  /** Whether `frame` is the one for `time`, at full resolution. */
  get exact(): boolean {
    return this.settled()?.presenter?.exact ?? false;
  }

  /** True while there is no frame yet, for at most `hold` seconds, so that the host can keep its last view. */
  get waiting(): boolean {
    return this.#active && (this.settled()?.waiting ?? false);
  }

  /** The clip's length in seconds. */
  get duration(): number {
    return this.settled()?.duration ?? 0;
  }

  /** Why frames or audio are missing. */
  get error(): FramewellError | null {
    const clipPlayer = this.settled();
    return clipPlayer?.error ?? clipPlayer?.audioError ?? null;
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

  /** @internal True until the video is open, and while a free player's clock waits for its frame. */
  get isStarting(): boolean {
    return !this.settled()?.range;
  }

  /** Releases the player's decoder and audio. */
  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.release();
    this.#onClose();
    this.refresh();
  }

  /** @internal Brings the clip player in line with what has been set, and returns it. */
  protected abstract settle(): ClipPlayer;
  /** @internal */
  protected abstract release(): void;

  /** @internal Undefined once closed. */
  protected settled(): ClipPlayer | undefined {
    if (this.#closed) return undefined;
    if (this.#unsettled) {
      this.#unsettled = false;
      this.#clipPlayer = this.settle();
    }
    return this.#clipPlayer;
  }

  /** @internal Has the state settle again and the listeners told, after a change from anywhere. */
  refresh(asset = this.#asset): void {
    this.#asset = asset;
    this.#unsettled = true;
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      this.#notify();
    });
  }

  #notify(): void {
    const clipPlayer = this.settled();
    const { exact, frameIndex, preview } = this;
    const failure = clipPlayer ? clipPlayer.error : playerClosed();
    for (const waiter of exact || failure ? this.#waiters.splice(0) : []) {
      if (exact) waiter.resolve();
      else waiter.reject(failure);
    }

    // A damaged part of the file is one failure, however many frames it spans.
    const errors = [clipPlayer?.error, clipPlayer?.audioError].filter(
      (error) => error !== undefined,
    );
    const fresh = errors.filter(({ code }) => !this.#reportedErrors.has(code));
    this.#reportedErrors = new Set([
      ...(exact ? [] : this.#reportedErrors),
      ...errors.map(({ code }) => code),
    ]);
    for (const detail of fresh) this.dispatchEvent(new CustomEvent('error', { detail }));

    if (frameIndex === this.#reportedIndex && preview === this.#reportedPreview) return;
    this.#reportedPreview = preview;
    this.#reportedIndex = frameIndex;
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
