import { memoryFor, settingsListeners } from '../settings.js';

/** A decoded picture of one video. */
export interface CachedFrame {
  readonly frame: VideoFrame;
  readonly bytes: number;
  /** Whether someone is waiting for it or showing it. */
  isNeeded(): boolean;
  /** Takes it out of its video's store and out of this cache. */
  drop(): void;
}

/** How long a reader keeps its share of the room after it last asked for one. */
const CLAIM_MS = 1000;

/** Keeps the frames of all open videos under one budget, dropping the least recently used. */
class FrameCache {
  #bytes = 0;
  /** The least recently used comes first. */
  readonly #frames = new Set<CachedFrame>();
  readonly #claims = new Map<number, number>();

  get bytes(): number {
    return this.#bytes;
  }

  get size(): number {
    return this.#frames.size;
  }

  /** Adds a frame, or marks it as just used. */
  use(cached: CachedFrame): void {
    if (!this.#frames.delete(cached)) this.#bytes += cached.bytes;
    this.#frames.add(cached);
  }

  remove(cached: CachedFrame): void {
    if (this.#frames.delete(cached)) this.#bytes -= cached.bytes;
  }

  trim(): void {
    for (const cached of this.#frames) {
      if (this.#bytes <= memoryFor('frames')) return;
      if (!cached.isNeeded()) cached.drop();
    }
  }

  /** The bytes that a reader may fill ahead of itself: an equal part among those on the move. */
  shareFor(reader: number, bytesNeededByOthers: number): number {
    const now = performance.now();
    this.#claims.set(reader, now);
    for (const [other, at] of this.#claims) if (now - at > CLAIM_MS) this.#claims.delete(other);
    return Math.max(0, memoryFor('frames') - bytesNeededByOthers) / this.#claims.size;
  }
}

export const frameCache = new FrameCache();
settingsListeners.add(() => frameCache.trim());
