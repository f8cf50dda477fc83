import { memoryFor, settingsListeners } from '../settings.js';
import { LruCache, type CacheEntry } from './lru-cache.js';

/** Something decoded: a picture, a preview or a chunk of audio. */
export interface Cached extends CacheEntry {
  readonly frame?: VideoFrame;
}

/** A frame with no format is on the GPU, at four bytes a pixel. */
export const frameBytes = (frame: VideoFrame): number =>
  frame.format ? frame.allocationSize() : frame.codedWidth * frame.codedHeight * 4;

/** How long a reader keeps its share of the budget after it last called `shareFor`. */
const CLAIM_MS = 1000;

/** Keeps what has been decoded from all open videos under one budget. */
class Cache extends LruCache<Cached> {
  readonly #claims = new Map<number, number>();

  get frameCount(): number {
    return [...this.entries].filter((cached) => cached.frame).length;
  }

  /** The bytes that a reader may prefetch. Readers that have asked recently share the budget equally. */
  shareFor(reader: number, bytesNeededByOthers: number): number {
    const now = performance.now();
    this.#claims.set(reader, now);
    for (const [other, at] of this.#claims) if (now - at > CLAIM_MS) this.#claims.delete(other);
    return Math.max(0, memoryFor('frames') - bytesNeededByOthers) / this.#claims.size;
  }
}

export const cache = new Cache(() => memoryFor('frames'));
settingsListeners.add(() => cache.trim());
