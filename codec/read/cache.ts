import { memoryFor, settingsListeners } from '../settings.js';

/** Something decoded: a picture, a preview, a thumbnail or a piece of sound. */
export interface Cached {
  readonly frame?: VideoFrame;
  readonly bytes: number;
  /** Whether someone is waiting for it or showing it. */
  isNeeded(): boolean;
  /** Takes it out of its owner's hands and out of this cache. */
  drop(): void;
}

/** A frame with no format is on the GPU, at four bytes a pixel. */
export const frameBytes = (frame: VideoFrame): number =>
  frame.format ? frame.allocationSize() : frame.codedWidth * frame.codedHeight * 4;

/** How long a reader keeps its share of the room after it last asked for one. */
const CLAIM_MS = 1000;

/** Keeps what has been decoded from all open videos under one budget, dropping the least recently used. */
class Cache {
  #bytes = 0;
  /** The least recently used comes first. */
  readonly #entries = new Set<Cached>();
  readonly #claims = new Map<number, number>();

  get bytes(): number {
    return this.#bytes;
  }

  get frameCount(): number {
    return [...this.#entries].filter((cached) => cached.frame).length;
  }

  /** Adds an entry, or marks it as just used. */
  use(cached: Cached): void {
    if (!this.#entries.delete(cached)) this.#bytes += cached.bytes;
    this.#entries.add(cached);
  }

  remove(cached: Cached): void {
    if (this.#entries.delete(cached)) this.#bytes -= cached.bytes;
  }

  trim(): void {
    for (const cached of this.#entries) {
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

export const cache = new Cache();
settingsListeners.add(() => cache.trim());
