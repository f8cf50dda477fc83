import { emptySamples, firstSamples, type Samples } from '../tracks/demuxed.js';
import { damagedIndex } from '../tracks/faults.js';
import type { Boxes, Trak } from './boxes.js';

type Stbl = Trak['mdia']['minf']['stbl'];

const HAS_BASE_OFFSET = 0x1;
const BASE_IS_MOOF = 0x20000;
const HAS_DATA_OFFSET = 0x1;
const HAS_FIRST_FLAGS = 0x4;
const NOT_SYNC = 0x10000;
const PCM_PACKET_FRAMES = 4096;

export function countSamples({ fragments }: Boxes, trak: Trak): number {
  const runs = fragments
    .flatMap(({ moof }) => moof.trafs ?? [])
    .filter((traf) => traf.tfhd.track_id === trak.tkhd.track_id)
    .flatMap((traf) => traf.truns ?? []);
  return runs.reduce((sum, run) => sum + run.sample_count, countInTable(trak.mdia.minf.stbl));
}

/** Expands a track's run-length tables and its fragments into one flat table. */
export function readSamples(boxes: Boxes, trak: Trak): Samples {
  const count = countSamples(boxes, trak);
  // Samples of a constant size have no table, so only the file's size limits their count.
  if (count > boxes.fileSize) throw damagedIndex();
  const samples = emptySamples(count);
  const { stbl } = trak.mdia.minf;
  placeChunks(samples, stbl);
  const end = timeSamples(samples, stbl);
  addFragments(samples, boxes, trak.tkhd.track_id, countInTable(stbl), end);
  return samples;
}

/** Like `readSamples`, for uncompressed audio. Its tables list single audio frames, which are joined into packets. */
export function readPcmSamples(
  boxes: Boxes,
  trak: Trak,
  { frameBytes, sampleRate }: { frameBytes: number; sampleRate: number },
): Samples {
  const { stbl } = trak.mdia.minf;
  // Old QuickTime files state a size of 1.
  const size = stbl.stsz?.sample_size ?? 0;
  if (size === 0 || size > frameBytes || boxes.fragments.length > 0)
    return readSamples(boxes, trak);

  const total = Math.min(countInTable(stbl), Math.ceil(boxes.fileSize / frameBytes));
  const chunks = [...chunksOf(stbl)];
  const samples = emptySamples(chunks.length + Math.ceil(total / PCM_PACKET_FRAMES));
  const ticksPerFrame = trak.mdia.mdhd.timescale / sampleRate;
  let packet = 0;
  let frame = 0;
  for (const chunk of chunks) {
    const end = Math.min(total, frame + chunk.count);
    for (let offset = chunk.offset; frame < end; offset += samples.size[packet++]) {
      const frames = Math.min(PCM_PACKET_FRAMES, end - frame);
      samples.offset[packet] = offset;
      samples.size[packet] = frames * frameBytes;
      samples.time[packet] = frame * ticksPerFrame;
      samples.duration[packet] = frames * ticksPerFrame;
      frame += frames;
    }
  }
  return firstSamples(samples, packet);
}

/** The track's chunks: runs of samples that are contiguous in the file. */
function* chunksOf(stbl: Stbl): Generator<{ offset: number; count: number; description: number }> {
  const { first_chunk, samples_per_chunk, sample_description_index } = stbl.stsc;
  let row = 0;
  for (const [chunk, offset] of (stbl.stco ?? stbl.co64).chunk_offsets.entries()) {
    while (first_chunk[row + 1] <= chunk + 1) row++;
    yield { offset, count: samples_per_chunk[row], description: sample_description_index[row] - 1 };
  }
}

function countInTable(stbl: Stbl): number {
  return stbl.stsz?.sample_count ?? stbl.stz2?.sample_sizes.length ?? 0;
}

function placeChunks(samples: Samples, stbl: Stbl): void {
  const total = countInTable(stbl);
  if (total === 0) return;
  const sizes = (stbl.stsz ?? stbl.stz2).sample_sizes;
  let sample = 0;
  for (const chunk of chunksOf(stbl)) {
    const end = Math.min(total, sample + chunk.count);
    for (let offset = chunk.offset; sample < end; offset += samples.size[sample++]) {
      samples.offset[sample] = offset;
      samples.size[sample] = sizes[sample] ?? stbl.stsz.sample_size;
      samples.description[sample] = chunk.description;
    }
  }
  if (sample < total) throw damagedIndex();
}

/** Returns the decoding time at which the table ends. */
function timeSamples(samples: Samples, stbl: Stbl): number {
  const total = countInTable(stbl);
  if (total === 0) return 0;
  const { stts, ctts, stss } = stbl;
  const shift = new Int32Array(total);
  expand(samples.duration.subarray(0, total), stts.sample_counts, stts.sample_deltas);
  if (ctts) expand(shift, ctts.sample_counts, ctts.sample_offsets);

  let clock = 0;
  for (let sample = 0; sample < total; clock += samples.duration[sample++]) {
    samples.time[sample] = clock + shift[sample];
  }
  if (stss?.sample_numbers.length) for (const n of stss.sample_numbers) samples.sync[n - 1] = 1;
  else samples.sync.fill(1, 0, total);
  return clock;
}

/** Expands a run-length table. If the table ends early, its last value is repeated. */
function expand(target: Uint32Array | Int32Array, counts: number[], values: number[]): void {
  let at = 0;
  counts.forEach((count, row) => target.fill(values[row], at, (at += count)));
  target.fill(values.at(-1) ?? 0, at);
}

function addFragments(
  samples: Samples,
  { moov, fragments }: Boxes,
  trackId: number,
  sample: number,
  clock: number,
): void {
  for (const { moof, offset: moofOffset } of fragments) {
    // Other tracks are walked too: without a stated base, data follows the previous track's.
    let offset = moofOffset;
    for (const { tfhd, tfdt, truns = [] } of moof.trafs ?? []) {
      const trex = moov.mvex?.trexs?.find((box) => box.track_id === tfhd.track_id);
      const description =
        tfhd.default_sample_description_index || trex?.default_sample_description_index;
      const usualSize = tfhd.default_sample_size || trex?.default_sample_size;
      const usualDuration = tfhd.default_sample_duration || trex?.default_sample_duration;
      const usualFlags = tfhd.flags & 0x20 ? tfhd.default_sample_flags : trex?.default_sample_flags;
      const ours = tfhd.track_id === trackId;

      if (tfhd.flags & HAS_BASE_OFFSET) offset = tfhd.base_data_offset;
      else if (tfhd.flags & BASE_IS_MOOF) offset = moofOffset;
      const base = offset;
      if (ours && tfdt) clock = tfdt.baseMediaDecodeTime;

      for (const run of truns) {
        if (run.flags & HAS_DATA_OFFSET) offset = base + run.data_offset;
        if (!ours) {
          const listed = run.sample_size.reduce((sum, size) => sum + size, 0);
          offset += listed || run.sample_count * (usualSize ?? 0);
          continue;
        }
        for (let i = 0; i < run.sample_count; i++) {
          const size = run.sample_size[i] ?? usualSize ?? 0;
          offset += size;
          const first = i === 0 && run.flags & HAS_FIRST_FLAGS;
          const flags = first ? run.first_sample_flags : (run.sample_flags[i] ?? usualFlags ?? 0);
          samples.offset[sample] = offset - size;
          samples.size[sample] = size;
          // Muxers write negative composition offsets into the unsigned field too.
          samples.time[sample] = clock + (run.sample_composition_time_offset[i] | 0);
          samples.duration[sample] = run.sample_duration[i] ?? usualDuration ?? 0;
          samples.sync[sample] = flags & NOT_SYNC ? 0 : 1;
          samples.description[sample] = (description || 1) - 1;
          clock += samples.duration[sample++];
        }
      }
    }
  }
}
