import type { VideoFile } from '../../codec/read/video-file.js';
import { newId } from '../../codec/read/decode-worker.js';
import { DragTracker, LONGEST_PAUSE_MS, type Move } from './drag-tracker.js';
import type { ClipRange } from './clip-range.js';

/** Previews that come less often than this are too few to be a drag's only pictures. */
const SPARSE_MS = 250;

/** Has previews made for one player while its time is dragged. */
export class DragPreviews {
  readonly #id = newId();
  readonly #file: VideoFile;
  readonly #changed: () => void;
  readonly #tracker = new DragTracker();
  /** What the worker was last told, during a drag. */
  #told?: { frame: number; moving: boolean };
  #stopTimer?: ReturnType<typeof setTimeout>;
  #draw = 0;
  #shownAt = -Infinity;
  /** Whether the last drag had a preview, so that the next is worth waiting for. */
  #hadAny = true;

  /** `changed` is called when a preview has come, and when the time has stopped. */
  constructor(file: VideoFile, changed: () => void) {
    this.#file = file;
    this.#changed = () => changed();
  }

  get dragging(): boolean {
    return this.#tracker.dragging;
  }

  /** Whether the time is still jumping. */
  get moving(): boolean {
    return this.#told?.moving ?? false;
  }

  /** Whether previews come so often that exact frames would only take their decoders and connections. */
  get suffice(): boolean {
    return this.moving && performance.now() - this.#shownAt < SPARSE_MS;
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
    const { worker: link, id, previews } = this.#file;
    const tracker = this.#tracker;
    if (exact) tracker.answered();
    if (!tracker.dragging) return this.#end();

    const { moving } = tracker;
    if (frame === this.#told?.frame && moving === this.#told.moving) return;
    if (moving && !this.moving && this.#hadAny) this.#shownAt = performance.now();
    if (!this.#told) this.#hadAny = false;
    this.#told = { frame, moving };
    previews.listeners.add(this.#changed);
    const velocity = moving ? tracker.velocity : 0;
    link.tell.drag(id, this.#id, { frame, moving, velocity, first, last });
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
      this.#shownAt = performance.now();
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
      clearTimeout(this.#stopTimer);
      this.#stopTimer = setTimeout(() => (this.#tracker.stop(), this.#changed()), ms);
    };
    const onDraw = (drawnAt: number): void => {
      if (drawnAt > movedAt) stopIn(movedAt + this.#tracker.pause - performance.now());
      else this.#draw = requestAnimationFrame(onDraw);
    };
    stopIn(LONGEST_PAUSE_MS);
    this.#draw = requestAnimationFrame(onDraw);
  }

  #cancelStop(): void {
    clearTimeout(this.#stopTimer);
    if (this.#draw) cancelAnimationFrame(this.#draw);
    this.#draw = 0;
  }

  #end(): void {
    if (!this.#told) return;
    const { worker: link, id, previews } = this.#file;
    this.#told = undefined;
    this.#cancelStop();
    previews.listeners.delete(this.#changed);
    link.tell.endDrag(id, this.#id);
  }
}
