import { backgroundSleep } from '../../codec/workers/worker-handle.js';

/** How often to check that the page still gets animation frames. */
const CHECK_MS = 100;
/** A visible page with no animation frame for this many checks is treated as out of view. */
const MAX_IDLE_CHECKS = 5;

export interface TickListener {
  /** When the next tick after `time` is due. */
  dueAfter(time: number): number;
  /** Called on each animation frame. */
  frame(): void;
  /** Called when a frame is due while the page gets no animation frames. */
  tick(): void;
}

/** Follows the page's animation frames, and ticks on a timer while there are none. */
export class FrameTicker {
  readonly #listener: TickListener;
  readonly #signal: AbortSignal;
  #checksSinceFrame = 0;
  /** When the tick in progress was due. */
  #tickAt?: number;
  #wake = (): void => {};

  constructor(signal: AbortSignal, listener: TickListener) {
    this.#listener = listener;
    this.#signal = signal;
    globalThis.document?.addEventListener('visibilitychange', () => this.#wake(), { signal });
    requestAnimationFrame(this.#frame);
    void this.#watch();
  }

  /** When the current animation frame or tick was due, in seconds. This jitters less than `performance.now()`. */
  now(): number {
    const now = performance.now() / 1000;
    const frameAt = this.#drawing ? Number(globalThis.document?.timeline.currentTime) / 1000 : NaN;
    const due = this.#tickAt ?? frameAt;
    return due <= now && due > now - 1 / 30 ? due : now;
  }

  get #drawing(): boolean {
    return !globalThis.document?.hidden && this.#checksSinceFrame < MAX_IDLE_CHECKS;
  }

  readonly #frame = (): void => {
    if (this.#signal.aborted) return;
    requestAnimationFrame(this.#frame);
    this.#checksSinceFrame = 0;
    this.#listener.frame();
  };

  async #watch(): Promise<void> {
    let due = 0;
    while (!this.#signal.aborted) {
      if (this.#drawing) {
        await new Promise<void>((wake) => {
          this.#wake = wake;
          void backgroundSleep(CHECK_MS).then(wake);
        });
        this.#checksSinceFrame++;
        continue;
      }
      const now = performance.now() / 1000;
      // A tick that is slightly late is not skipped.
      due = this.#listener.dueAfter(Math.max(due, now - 1 / 120));
      await backgroundSleep(Math.ceil((due - now) * 1000));
      if (this.#drawing || this.#signal.aborted) continue;
      this.#tickAt = due;
      this.#listener.tick();
      this.#tickAt = undefined;
    }
  }
}
