import type { AudioSource, ChunkListener } from '../../../codec/read/audio/audio-store.js';

import type { VideoAsset } from '../../asset/asset.js';
import type { Clock } from '../clock.js';
import type { AudioOutput, ClipAudio } from './audio-output.js';
import { LiveClipAudio, type LiveDestination } from './live-clip-audio.js';

type OutputChoice = (asset: VideoAsset) => AudioNode | null | undefined;

/** A new context takes a moment to start, and counts as blocked only after this many seconds. */
const BLOCKED_AFTER = 0.3;

/** Plays audio through the host's nodes or context, or through a context of its own. */
export class LiveAudioOutput implements AudioOutput, LiveDestination {
  /** Whether there is audio to play, and its context is not running. */
  blocked = false;
  readonly hostOutput?: OutputChoice;
  readonly #clock: Clock;
  readonly #blockedChanged: () => void;
  readonly #closed = new AbortController();
  #context?: AudioContext;
  #silentSince?: number;

  constructor(
    host: { audioContext?: AudioContext; output?: OutputChoice },
    clock: Clock,
    blockedChanged: () => void,
  ) {
    this.#context = host.audioContext;
    this.hostOutput = host.output?.bind(host);
    this.#clock = clock;
    this.#blockedChanged = blockedChanged;
  }

  get lacksContext(): boolean {
    return !this.hostOutput && !this.#context;
  }

  open(file: AudioSource, listener: ChunkListener): ClipAudio {
    return new LiveClipAudio(file.audio, this, listener);
  }

  outputFor(asset: VideoAsset): AudioNode {
    return this.hostOutput?.(asset) ?? (this.#context ??= this.#createContext()).destination;
  }

  isRunning({ state }: BaseAudioContext): boolean {
    const now = this.#clock.now();
    this.#silentSince = state === 'running' ? undefined : (this.#silentSince ?? now);
    const blocked = now - (this.#silentSince ?? now) > BLOCKED_AFTER;
    if (blocked !== this.blocked) queueMicrotask(this.#blockedChanged);
    this.blocked = blocked;
    return state === 'running';
  }

  close(): void {
    this.#closed.abort();
  }

  #createContext(): AudioContext {
    const context = new AudioContext();
    const { signal } = this.#closed;
    // The autoplay rule lets a context start once the user has clicked or pressed a key.
    for (const type of ['pointerup', 'keydown'])
      addEventListener(type, () => void context.resume(), { capture: true, signal });
    // The wait lets the last fade end.
    signal.addEventListener('abort', () => setTimeout(() => void context.close(), 100));
    return context;
  }
}
