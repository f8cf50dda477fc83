import { lastAtMost } from '../../numbers.js';
import type { Bytes, ByteSource } from '../bytes/byte-source.js';
import type { Samples } from '../mp4/samples.js';
import type { BlockCache } from './block-cache.js';

type Layout = Pick<Samples, 'count' | 'offset' | 'size' | 'sync'>;

/** Consecutive samples of a track, in memory. */
export interface Block {
  /** The first sample after the block. */
  readonly end: number;
  /** A sample's bytes, or undefined if it lies in another block. */
  bytesOf(sample: number): Bytes | undefined;
}

/** A block ends at the next keyframe once it is worth a request, and in any case at the maximum. */
const MIN_BLOCK_BYTES = 32 * 1024;
const MAX_BLOCK_BYTES = 2 * 1024 * 1024;

/** Splits samples into blocks that are each one read. Returns their first samples, then the end. */
function splitIntoBlocks({ count, offset, size, sync }: Layout, maxBytes: number): Uint32Array {
  const firsts = [0];
  for (let sample = 1; sample < count; sample++) {
    const start = offset[firsts[firsts.length - 1]];
    const previousEnd = offset[sample - 1] + size[sample - 1];
    const ends =
      offset[sample] < previousEnd ||
      offset[sample] + size[sample] - start > maxBytes ||
      (sync[sample] === 1 && previousEnd - start >= MIN_BLOCK_BYTES);
    if (ends) firsts.push(sample);
  }
  return Uint32Array.from([...firsts, count]);
}

/** Reads a track's samples a block at a time. */
export class SampleReader {
  readonly #source: ByteSource;
  readonly #layout: Layout;
  readonly #cache: BlockCache;
  readonly #firsts: Uint32Array;

  constructor(source: ByteSource, layout: Layout, cache: BlockCache, maxBytes = MAX_BLOCK_BYTES) {
    this.#source = source;
    this.#layout = layout;
    this.#cache = cache;
    this.#firsts = splitIntoBlocks(layout, maxBytes);
  }

  blockNumberOf(sample: number): number {
    return lastAtMost(this.#firsts, sample);
  }

  prefetch(sample: number): void {
    // Whoever needs that block will meet the failure again.
    if (sample < this.#layout.count) this.blockAt(sample).catch(() => {});
  }

  async blockAt(sample: number): Promise<Block> {
    const { offset, size } = this.#layout;
    const block = this.blockNumberOf(sample);
    const [first, end] = this.#firsts.subarray(block, block + 2);
    const start = offset[first];
    const bytes = await this.#cache.read(this.#source, start, offset[end - 1] + size[end - 1]);
    return {
      end,
      bytesOf: (n) =>
        n >= first && n < end
          ? bytes.subarray(offset[n] - start, offset[n] - start + size[n])
          : undefined,
    };
  }
}
