import type { Bitstream } from '../bitstream/bitstream.js';
import { isReordered, orderStep, type PictureOrder } from '../bitstream/h264-order.js';
import type { CachedFile } from '../bytes/cached-file.js';
import { rangeOfSample, type Samples } from './demuxed.js';

/**
 * How much of a file's start is searched for B-frames: in bytes, by whether the SPS announces them, and in samples.
 * They begin within a few samples unless the picture is static, and a stream that announces none seldom has any.
 */
const PROBED = { announced: 2048 * 1024, unannounced: 128 * 1024, fewest: 3, most: 256 };

/** The indexes of `values`, sorted by ascending value. */
export function ascendingOrder(values: Float64Array): Uint32Array {
  // An array's sort is linear on a list that is nearly in order. A typed array's is not.
  return Uint32Array.from(Array.from(values.keys()).sort((a, b) => values[a] - values[b]));
}

/** How many pictures a decoder must hold back to output them in this order. */
export function reorderDepthOf(sampleOf: Uint32Array): number {
  return sampleOf.reduce((depth, sample, picture) => Math.max(depth, sample - picture), 0);
}

/**
 * For a track whose timestamps show no reordering: the display order from the bitstream, if it differs. Finding it
 * reads the whole file. Programs that wrap a raw stream write such files:
 * https://github.com/Vanilagy/mediabunny/issues/49
 */
export async function orderInStream(
  samples: Samples,
  bitstream: Bitstream,
  file: CachedFile,
): Promise<Uint32Array | undefined> {
  if (!bitstream.orderOf) return undefined;
  const { count, offset } = samples;
  const orderOf = async (sample: number): Promise<PictureOrder | undefined> =>
    bitstream.orderOf!(await file.read(rangeOfSample(samples, sample)));

  const bytes = bitstream.statesReordering ? PROBED.announced : PROBED.unannounced;
  const probed = [...Array(Math.min(count, PROBED.most)).keys()].filter(
    (sample) => sample < PROBED.fewest || offset[sample] - offset[0] < bytes,
  );
  // One request, unless the samples lie far apart.
  const end = rangeOfSample(samples, probed.at(-1)!).end;
  file.prefetch({ start: offset[0], end: Math.min(end, offset[0] + 2 * PROBED.announced) });
  const orders = await Promise.all(probed.map(orderOf));
  if (!orders.some((order, n) => isReordered(orders[n - 1], order))) return undefined;

  const rank = new Float64Array(count);
  let before: PictureOrder | undefined;
  for (let sample = 0, highest = 0; sample < count; sample++) {
    file.readAhead(offset[sample]);
    const order = await orderOf(sample);
    const follows = before && order && !order.isIdr;
    rank[sample] = follows ? rank[sample - 1] + orderStep(before!, order) : highest + 1;
    highest = Math.max(highest, rank[sample]);
    before = order;
  }
  return ascendingOrder(rank);
}
