import type { VideoAsset } from '../../asset/asset.js';

export interface SpeakerOptions {
  /** The host's context. Without one, and without `output`, the kit makes its own. */
  audioContext?: AudioContext;
  /** The node that an asset's sound goes to. The context's destination by default. */
  output?: (asset: VideoAsset) => AudioNode | null | undefined;
}

/** A new context takes a moment to start, which is not being blocked. */
const BLOCKED_AFTER_MS = 300;

/** Where a `Playback`'s sound goes, and whether the browser lets it. */
export class Speaker {
  blocked = false;
  readonly #options: SpeakerOptions;
  readonly #blockedChanged: () => void;
  readonly #closed = new AbortController();
  #own?: AudioContext;
  #silentSince?: number;

  constructor(options: SpeakerOptions, blockedChanged: () => void) {
    this.#options = options;
    this.#blockedChanged = blockedChanged;
  }

  outputFor(asset: VideoAsset): AudioNode {
    const context = (): AudioContext =>
      this.#options.audioContext ?? (this.#own ??= this.#createContext());
    return this.choiceFor(asset) ?? context().destination;
  }

  /** Whether `outputFor` may have to make a context, which can hold the page up for 0.1 s. */
  get lacksContext(): boolean {
    return !this.#options.output && !this.#options.audioContext && !this.#own;
  }

  /** The node that the host names. */
  choiceFor(asset: VideoAsset): AudioNode | null | undefined {
    return this.#options.output?.(asset);
  }

  /** Whether there is any point in playing into a context now. Notes when there is not. */
  isRunning({ state }: BaseAudioContext): boolean {
    const now = performance.now();
    this.#silentSince = state === 'running' ? undefined : (this.#silentSince ?? now);
    const blocked = now - (this.#silentSince ?? now) > BLOCKED_AFTER_MS;
    if (blocked !== this.blocked) {
      this.blocked = blocked;
      queueMicrotask(this.#blockedChanged);
    }
    return state === 'running';
  }

  close(): void {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort();
    // After the last fade.
    const own = this.#own;
    if (own) setTimeout(() => void own.close(), 100);
  }

  #createContext(): AudioContext {
    const context = new AudioContext();
    // The autoplay rule lets a context start once the user has clicked or pressed a key.
    for (const type of ['pointerup', 'keydown']) {
      addEventListener(type, () => void context.resume(), {
        capture: true,
        signal: this.#closed.signal,
      });
    }
    return context;
  }
}
