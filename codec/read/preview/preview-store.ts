import { lastAtMost, nearestFirst } from '../../../core/numbers.js';
import { cache, frameBytes, type Cached } from '../cache.js';

/** The previews of one video that the page has, by frame. They count towards the memory budget. */
export class PreviewStore {
  /** Called when a preview has arrived. */
  readonly listeners = new Set<() => void>();
  readonly #entries = new Map<number, Required<Cached>>();
  readonly #ascending: number[] = [];
  readonly #dropped: (frame: number) => void;

  constructor(dropped: (frame: number) => void) {
    this.#dropped = dropped;
  }

  /** Takes ownership of `preview`. */
  add(frame: number, preview: VideoFrame): void {
    if (this.#entries.has(frame)) return preview.close();
    const entry: Required<Cached> = {
      frame: preview,
      bytes: frameBytes(preview),
      isNeeded: () => false,
      drop: () => {
        this.#entries.delete(frame);
        this.#ascending.splice(lastAtMost(this.#ascending, frame), 1);
        cache.remove(entry);
        preview.close();
        this.#dropped(frame);
      },
    };
    this.#entries.set(frame, entry);
    this.#ascending.splice(lastAtMost(this.#ascending, frame) + 1, 0, frame);
    cache.use(entry);
    for (const listener of this.listeners) listener();
    cache.trim();
  }

  /** The frames that there is a preview of, the nearest to `frame` first. */
  near(frame: number): Generator<number> {
    return nearestFirst(this.#ascending, frame);
  }

  /** A new VideoFrame for a preview, which must be in the store. The caller closes it. */
  take(frame: number, stamp: VideoFrameInit): VideoFrame {
    const entry = this.#entries.get(frame)!;
    cache.use(entry);
    return new VideoFrame(entry.frame, stamp);
  }

  clear(): void {
    for (const entry of this.#entries.values()) entry.drop();
  }
}
