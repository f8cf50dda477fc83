import { lastAtMost } from '../../../core/numbers.js';
import type { ByteRange } from '../bytes/byte-source.js';
import type { CachedFile } from '../bytes/cached-file.js';
import type { Samples } from '../tracks/demuxed.js';

type SampleLayout = Pick<Samples, 'count' | 'offset' | 'size' | 'sync'>;

/** A block ends at the first keyframe after the minimum size, or at the maximum size. */
const MIN_BLOCK_BYTES = 32 * 1024;
const MAX_BLOCK_BYTES = 2 * 1024 * 1024;
/** Reading ahead covers the next block, and further blocks until they hold this many samples. */
const SAMPLES_AHEAD = 45;
const MAX_BYTES_AHEAD = 5 * 1024 * 1024;

/** Splits samples into blocks that are each one request. Returns each block's first sample, then `count`. */
function splitIntoBlocks({ count, offset, size, sync }: SampleLayout): Uint32Array {
  const firsts = [0];
  for (let sample = 1; sample < count; sample++) {
    const start = offset[firsts[firsts.length - 1]];
    const previousEnd = offset[sample - 1] + size[sample - 1];
    const ends =
      offset[sample] < previousEnd ||
      offset[sample] + size[sample] - start > MAX_BLOCK_BYTES ||
      (sync[sample] === 1 && previousEnd - start >= MIN_BLOCK_BYTES);
    if (ends) firsts.push(sample);
  }
  return Uint32Array.from([...firsts, count]);
}

/** Knows where a track's samples are in its file, and how much to request along with each. */
export class SampleReader {
  readonly file: CachedFile;
  readonly #layout: SampleLayout;
  #blocks?: Uint32Array;

  constructor(file: CachedFile, layout: SampleLayout) {
    this.file = file;
    this.#layout = layout;
  }

  /** The bytes from the start of sample `first` to the end of sample `last`. */
  rangeOf(first: number, last = first): ByteRange {
    const { offset, size } = this.#layout;
    return { start: offset[first], end: offset[last] + size[last] };
  }

  /** The bytes from a sample to the end of its block or, with `readAhead`, of a later block. */
  rangeFrom(sample: number, readAhead: boolean): ByteRange {
    const firsts = (this.#blocks ??= splitIntoBlocks(this.#layout));
    const block = lastAtMost(firsts, sample);
    const start = this.#layout.offset[firsts[block]];
    let range = this.rangeOf(sample, firsts[block + 1] - 1);
    for (let next = block + 1; readAhead && next < firsts.length - 1; next++) {
      const more = this.rangeOf(firsts[next], firsts[next + 1] - 1);
      if (more.start < range.end || more.end - start > MAX_BYTES_AHEAD) break;
      range = { start: range.start, end: more.end };
      readAhead = firsts[next + 1] - firsts[block + 1] < SAMPLES_AHEAD;
    }
    return range;
  }
}
