import { emptySamples, firstSamples, type Samples } from '../tracks/demuxed.js';
import { checkSampleCount, MAX_SAMPLES } from '../tracks/faults.js';

const COLUMNS = ['offset', 'size', 'time', 'duration', 'sync'] as const;

type SampleRow = Record<(typeof COLUMNS)[number], number>;

/** Collects a track's samples, whose number a Matroska file does not state. */
export class SampleList {
  count = 0;
  #table = emptySamples(1024);

  add({ offset, size, time, duration, sync }: SampleRow): void {
    const n = this.count++;
    if (n === this.#table.count) this.#grow();
    const table = this.#table;
    table.offset[n] = offset;
    table.size[n] = size;
    table.time[n] = time;
    table.duration[n] = duration;
    table.sync[n] = sync;
  }

  get samples(): Samples {
    return firstSamples(this.#table, this.count);
  }

  #grow(): void {
    checkSampleCount(this.count);
    const larger = emptySamples(Math.min(MAX_SAMPLES, Math.ceil(this.count * 1.5)));
    for (const column of COLUMNS) larger[column].set(this.#table[column]);
    this.#table = larger;
  }
}
