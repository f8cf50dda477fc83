import { newId } from '../../codec/read/decode-worker.js';
import type { VideoFile } from '../../codec/read/video-file.js';
import type { ClipRange } from './clip-range.js';
import type { PlaybackContext } from './context.js';
import { DragTracker, LONGEST_PAUSE_MS, type Move } from './drag-tracker.js';

/** Previews that come less often than this are too few to be a drag's only frames. */
const SPARSE_MS = 250;

/** Has previews made for one player while its time is dragged. */
export class DragPreviews {
  readonly #id = newId();
  readonly #file: VideoFile;
  readonly #context: PlaybackContext;
  readonly #changed: () => void;
  readonly #tracker = new DragTracker();
  /** What the worker was last told, during a drag. */
  #sent?: { frame: number; moving: boolean };
  #cancelTimer?: () => void;
  #draw = 0;
  #shownAt = -Infinity;
  /** Whether the last drag had a preview, so that the next drag's previews are worth waiting for. */
  #hadAny = true;

  /** `changed` is called when a preview has come, and when the time has stopped. */
  constructor(file: VideoFile, context: PlaybackContext, changed: () => void) {
    this.#file = file;
    this.#context = context;
    this.#changed = () => changed();
  }

  get dragging(): boolean {
    return this.#tracker.dragging;
  }

  /** Whether the time is still jumping. */
  get moving(): boolean {
    return this.#sent?.moving ?? false;
  }

  /** Whether previews come so often that exact frames would only compete for decoders and connections. */
  get areEnough(): boolean {
    return this.moving && this.#now - this.#shownAt < SPARSE_MS;
  }

  get #now(): number {
    return this.#context.clock.now() * 1000;
  }

  speedAt(now: number): number {
    return this.#tracker.speedAt(now);
  }

  move(move: Move): void {
    this.#tracker.move(move);
    this.#cancelStop();
    if (this.#tracker.dragging && this.#tracker.moving) this.#awaitStop(move.at);
  }

  /** Tells the worker where the player is, or that the drag is over. */
  update(frame: number, { first, last }: ClipRange, exact: boolean): void {
    const { worker, id, previews } = this.#file;
    const tracker = this.#tracker;
    if (exact) tracker.answered();
    if (!tracker.dragging) return this.#end();

    const { moving } = tracker;
    if (frame === this.#sent?.frame && moving === this.#sent.moving) return;
    if (moving && !this.moving && this.#hadAny) this.#shownAt = this.#now;
    if (!this.#sent) this.#hadAny = false;
    this.#sent = { frame, moving };
    previews.listeners.add(this.#changed);
    const velocity = moving ? tracker.velocity : 0;
    worker.notify.drag(id, this.#id, { frame, moving, velocity, first, last });
  }

  /** The clip's preview that is nearest to `frame`, if it is nearer than `distance`. The caller closes it. */
  take(
    frame: number,
    range: ClipRange,
    distance: number,
  ): { frame: VideoFrame; index: number } | undefined {
    const { previews, timeline } = this.#file;
    for (const index of previews.near(frame)) {
      if (Math.abs(index - frame) >= distance) break;
      if (!range.holds(index)) continue;
      this.#shownAt = this.#now;
      this.#hadAny = true;
      return { frame: previews.take(index, timeline.stampOf(index)), index };
    }
    return undefined;
  }

  /** Ends a drag, and forgets the moves so far. */
  reset(): void {
    this.#tracker.reset();
    this.#end();
  }

  /**
   * The time has stopped once a whole draw has gone by and the next move is overdue. A timer alone
   * would take a draw that a busy machine has delayed for a stop. A hidden page has no draws.
   */
  #awaitStop(movedAt: number): void {
    const stopIn = (ms: number): void => {
      this.#cancelTimer?.();
      this.#cancelTimer = this.#context.clock.after(
        ms / 1000,
        () => (this.#tracker.stop(), this.#changed()),
      );
    };
    const requestedAt = performance.now();
    const onDraw = (drawnAt: number): void => {
      if (drawnAt > requestedAt) stopIn(movedAt + this.#tracker.pause - this.#now);
      else this.#draw = requestAnimationFrame(onDraw);
    };
    stopIn(LONGEST_PAUSE_MS);
    this.#draw = requestAnimationFrame(onDraw);
  }

  #cancelStop(): void {
    this.#cancelTimer?.();
    if (this.#draw) cancelAnimationFrame(this.#draw);
    this.#draw = 0;
  }

  #end(): void {
    if (!this.#sent) return;
    const { worker, id, previews } = this.#file;
    this.#sent = undefined;
    this.#cancelStop();
    previews.listeners.delete(this.#changed);
    worker.notify.endDrag(id, this.#id);
  }
}
