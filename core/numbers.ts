export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

/** Binary search: how many entries pass `test`. All entries that pass must come before all that fail. */
export function partitionPoint<T>(list: ArrayLike<T>, test: (entry: T) => boolean): number {
  let low = 0;
  let high = list.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(list[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The position of the last entry of an ascending list that is at most `value`, or -1. */
export function lastAtMost(ascending: ArrayLike<number>, value: number): number {
  return partitionPoint(ascending, (entry) => entry <= value) - 1;
}

/** The entries of an ascending list, the nearest to `value` first. */
export function* nearestFirst(ascending: ArrayLike<number>, value: number): Generator<number> {
  let below = lastAtMost(ascending, value);
  let above = below + 1;
  while (below >= 0 || above < ascending.length) {
    const downwards = below >= 0 && !(ascending[above] - value < value - ascending[below]);
    yield ascending[downwards ? below-- : above++];
  }
}

/** The whole numbers from `first` to `last`, both included, upwards or downwards. */
export function span(first: number, last: number): number[] {
  const step = last < first ? -1 : 1;
  return Array.from({ length: Math.abs(last - first) + 1 }, (_, i) => first + i * step);
}
