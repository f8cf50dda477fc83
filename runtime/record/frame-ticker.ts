import { backgroundSleep } from '../../codec/workers/worker-handle.js';

/** How often a page that draws is looked at. */
const WATCH_MS = 100;
/** A visible page that has gone this many looks without an animation frame is out of view. */
const SILENT_LOOKS = 5;

export interface TickListener {
  /** When the beat after `time` is due. */
  dueAfter(time: number): number;
  /** The page is drawing a frame. */
  frame(): void;
  /** The page draws no frames, and one is due. */
  tick(): void;
}

/** Follows the page's animation frames, and stands in for them while there are none. */
export class FrameTicker {
  readonly #listener: TickListener;
  readonly #signal: AbortSignal;
  #looksSinceFrame = 0;
  /** The time of the beat that is being made. */
  #tickAt?: number;
  #wake = (): void => {};

  constructor(listener: TickListener, signal: AbortSignal) {
    this.#listener = listener;
    this.#signal = signal;
    globalThis.document?.addEventListener('visibilitychange', () => this.#wake(), { signal });
    requestAnimationFrame(this.#frame);
    void this.#watch();
  }

  /** In seconds: when the frame that is being drawn was due, which is steadier than the present. */
  now(): number {
    const now = performance.now() / 1000;
    const frameAt = this.#drawing ? Number(globalThis.document?.timeline.currentTime) / 1000 : NaN;
    const due = this.#tickAt ?? frameAt;
    return due <= now && due > now - 1 / 30 ? due : now;
  }

  get #drawing(): boolean {
    return !globalThis.document?.hidden && this.#looksSinceFrame < SILENT_LOOKS;
  }

  readonly #frame = (): void => {
    if (this.#signal.aborted) return;
    requestAnimationFrame(this.#frame);
    this.#looksSinceFrame = 0;
    this.#listener.frame();
  };

  async #watch(): Promise<void> {
    let due = 0;
    while (!this.#signal.aborted) {
      if (this.#drawing) {
        await new Promise<void>((wake) => {
          this.#wake = wake;
          void backgroundSleep(WATCH_MS).then(wake);
        });
        this.#looksSinceFrame++;
        continue;
      }
      const now = performance.now() / 1000;
      // A beat that is a little late is still made.
      due = this.#listener.dueAfter(Math.max(due, now - 1 / 120));
      await backgroundSleep(Math.ceil((due - now) * 1000));
      if (this.#drawing || this.#signal.aborted) continue;
      this.#tickAt = due;
      this.#listener.tick();
      this.#tickAt = undefined;
    }
  }
}
