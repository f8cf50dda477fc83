import type { YuvColour } from '../../codec/colour.js';
import type { WriteWorker } from '../../codec/write/write-worker.js';
import { FramewellError } from '../../core/errors.js';
import type { Size } from '../../core/size.js';
import type { Locator } from '../library/locate.js';
import type { ScheduledItem } from '../sequence/schedule.js';
import type { DrawItem } from '../sequence/sequence.js';
import type { FramePlan } from './frame-plan.js';

/** What the parts of a running export share. */
export interface ExportJob {
  plan: FramePlan;
  /** The file's size, which is the plan's with even sides. */
  size: Size;
  colour: YuvColour;
  worker: WriteWorker;
  library?: Locator;
  draw?: DrawItem;
  /** Aborts when the export is cancelled, has failed or is done. */
  signal: AbortSignal;
}

/** Opens what each item needs when it is first asked for, and releases it once the export has passed the item. */
export class ItemResources<T> {
  readonly #signal: AbortSignal;
  readonly #open: (scheduled: ScheduledItem, closed: AbortSignal) => Promise<T>;
  readonly #entries = new Map<ScheduledItem, { value: Promise<T>; closer: AbortController }>();

  /** `open` releases what it has opened when `closed` aborts. */
  constructor(
    signal: AbortSignal,
    open: (scheduled: ScheduledItem, closed: AbortSignal) => Promise<T>,
  ) {
    this.#signal = signal;
    this.#open = open;
    signal.addEventListener('abort', () => this.releaseUpTo(Infinity));
  }

  of(scheduled: ScheduledItem): Promise<T> {
    this.#signal.throwIfAborted();
    if (!this.#entries.has(scheduled)) {
      const closer = new AbortController();
      this.#entries.set(scheduled, { closer, value: this.#open(scheduled, closer.signal) });
    }
    return this.#entries.get(scheduled)!.value;
  }

  releaseUpTo(time: number): void {
    for (const [scheduled, { closer }] of this.#entries) {
      if (scheduled.end <= time && this.#entries.delete(scheduled))
        closer.abort(this.#signal.reason);
    }
  }
}

/** Returns a function that throws an error again, with `what` named as the thing that failed. */
export const naming =
  (what: string) =>
  (cause: unknown): never => {
    if (!(cause instanceof FramewellError)) throw cause;
    throw new FramewellError(cause.code, `${what} failed. ${cause.message}`, { cause });
  };
