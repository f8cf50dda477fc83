// An MP4 is its head, which this writes, followed by the journal's packets where they lie. A library's muxer would copy
// the media, and hold an object for each packet.

import { joinBytes } from '../../../core/bytes.js';
import {
  audioEntry,
  audioRateOf,
  box,
  table,
  text,
  u16,
  u32,
  u64,
  videoEntry,
  zeros,
} from './mp4-boxes.js';
import type { JournalContents, JournalEntry } from './read-journal.js';

interface Mp4Track {
  entries: JournalEntry[];
  /** Ticks per second. */
  timescale: number;
  handler: 'vide' | 'soun';
  sampleEntry: Uint8Array;
  size: [width: number, height: number];
}

const ONE = 0x10000;
const IDENTITY = u32(ONE, 0, 0, 0, ONE, 0, 0, 0, 0x40000000);
/** A full box's version and flags. Version 1 has times of 64 bits. */
const [VERSION_1, ENABLED_IN_MOVIE, SELF_CONTAINED] = [1 << 24, 3, 1];
const UNDETERMINED_LANGUAGE = 0x55c4;
const MDAT_HEADER_BYTES = 16;

/** The `ftyp` and `moov` boxes, and the header of an `mdat` of `mediaBytes`. Every frame starts on a tick of `tickRate`. */
export function mp4Head(
  journal: JournalContents,
  tickRate: number,
  mediaBytes: number,
): Uint8Array<ArrayBuffer> {
  const video = journal.configs.picture as VideoDecoderConfig;
  const audio = journal.configs.sound as AudioDecoderConfig;
  const [pictures, sounds] = ['picture', 'sound'].map((name) =>
    journal.entries.filter(({ track }) => track === name),
  );
  const timescale = timescaleFor(tickRate);
  const size: Mp4Track['size'] = [video.codedWidth!, video.codedHeight!];
  const tracks: Mp4Track[] = [
    { entries: pictures, timescale, handler: 'vide', sampleEntry: videoEntry(video), size },
  ];
  if (sounds.length > 0)
    tracks.push({
      entries: sounds,
      timescale: audioRateOf(audio),
      handler: 'soun',
      sampleEntry: audioEntry(audio),
      size: [0, 0],
    });

  const duration = Math.round(journal.end! * timescale);
  const brands = box('ftyp', text('isom'), u32(512), text('isomiso2mp41'));
  const header = box(
    'mvhd',
    u32(VERSION_1),
    u64(0, 0),
    u32(timescale),
    u64(duration),
    u32(ONE),
    u16(256),
    zeros(10),
    IDENTITY,
    zeros(24),
    u32(tracks.length + 1),
  );
  const traks = tracks.map((track, i) => trakOf(track, i + 1, timescale));
  const moovAt = (mediaStart: number): Uint8Array =>
    box('moov', header, ...traks.map((trak) => trak(mediaStart)));
  const moov = moovAt(brands.length + moovAt(0).length + MDAT_HEADER_BYTES);
  return joinBytes([brands, moov, u32(1), text('mdat'), u64(MDAT_HEADER_BYTES + mediaBytes)]);
}

/** A whole number of ticks per second that a rate divides, and that is fine enough for the audio's length too. */
function timescaleFor(rate: number): number {
  const whole = [1, 1001, 1000]
    .map((factor) => rate * factor)
    .find((ticks) => Math.abs(ticks - Math.round(ticks)) < 1e-6);
  const ticks = Math.round(whole ?? 90_000);
  return ticks * Math.ceil(10_000 / ticks);
}

/** Gives the track's box for the offset at which the media will start. */
function trakOf(
  track: Mp4Track,
  id: number,
  movieTimescale: number,
): (mediaStart: number) => Uint8Array {
  const { entries, timescale, handler, sampleEntry, size } = track;
  const isVideo = handler === 'vide';
  const { lengths, shifts, start, length, firstShown } = timingOf(track);
  const inMovie = (ticks: number): number => Math.round((ticks * movieTimescale) / timescale);
  // The edits take off the reordering delay and the audio encoder's, and leave the time before a late first packet empty.
  const edits = [
    ...(start > 0 ? [[u64(inMovie(start), -1), u32(ONE)]] : []),
    [u64(inMovie(length + Math.min(0, start)), firstShown), u32(ONE)],
  ];
  const { chunks, chunkRuns } = chunksOf(entries);
  const keys = entries.flatMap(({ key }, i) => (key ? i + 1 : []));
  const tables = [
    box('stsd', u32(0, 1), sampleEntry),
    box('stts', table(runsOf(lengths), 2)),
    ...(shifts.some(Boolean) ? [box('ctts', table(runsOf(shifts), 2))] : []),
    ...(isVideo ? [box('stss', table(keys))] : []),
    box('stsc', table(chunkRuns, 3)),
    box('stsz', u32(0), table(entries.map((entry) => entry.size))),
  ];
  const outer = [
    box(
      'tkhd',
      u32(VERSION_1 | ENABLED_IN_MOVIE),
      u64(0, 0),
      u32(id, 0),
      u64(inMovie(start + length)),
      zeros(12),
      u16(isVideo ? 0 : 256, 0),
      IDENTITY,
      u16(size[0], 0, size[1], 0),
    ),
    box('edts', box('elst', u32(VERSION_1, edits.length), ...edits.flat())),
  ];
  const media = [
    box(
      'mdhd',
      u32(VERSION_1),
      u64(0, 0),
      u32(timescale),
      u64(length),
      u16(UNDETERMINED_LANGUAGE, 0),
    ),
    box('hdlr', zeros(8), text(handler), zeros(13)),
  ];
  const information = [
    isVideo ? box('vmhd', u32(1), zeros(8)) : box('smhd', zeros(8)),
    box('dinf', box('dref', u32(0, 1), box('url ', u32(SELF_CONTAINED)))),
  ];
  return (mediaStart) => {
    const stbl = box(
      'stbl',
      ...tables,
      box(
        'co64',
        table(
          chunks.map((at) => mediaStart + at),
          1,
          8,
        ),
      ),
    );
    return box('trak', ...outer, box('mdia', ...media, box('minf', ...information, stbl)));
  };
}

/** In ticks. The samples are decoded at their sorted times, and each is shown its `shift` after that. */
function timingOf({
  entries,
  timescale,
}: Mp4Track): Record<'lengths' | 'shifts', Float64Array> &
  Record<'start' | 'length' | 'firstShown', number> {
  const shown = Float64Array.from(entries, ({ time }) => Math.round(time * timescale));
  const sorted = shown.toSorted();
  const last = entries[shown.lastIndexOf(sorted.at(-1)!)];
  const end = Math.round((last.time + last.duration) * timescale);
  const delay = sorted.reduce((most, time, i) => Math.max(most, time - shown[i]), 0);
  return {
    lengths: sorted.map((time, i) => (sorted[i + 1] ?? end) - time),
    shifts: shown.map((time, i) => time - sorted[i] + delay),
    start: sorted[0],
    length: end - sorted[0],
    firstShown: delay - Math.min(0, sorted[0]),
  };
}

/** Each run of equal values, as its count and its value. */
function runsOf(values: Float64Array): number[] {
  const runs: number[] = [];
  for (const value of values) {
    if (runs.at(-1) === value) runs[runs.length - 2]++;
    else runs.push(1, value);
  }
  return runs;
}

/** A chunk is samples that lie one after another. Gives each chunk's offset, and the rows of `stsc`. */
function chunksOf(entries: JournalEntry[]): { chunks: number[]; chunkRuns: number[] } {
  const [chunks, chunkRuns]: number[][] = [[], []];
  for (let first = 0, next = 1; first < entries.length; next++) {
    if (entries[next]?.at === entries[next - 1].at + entries[next - 1].size) continue;
    chunks.push(entries[first].at);
    if (chunkRuns.at(-2) !== next - first) chunkRuns.push(chunks.length, next - first, 1);
    first = next;
  }
  return { chunks, chunkRuns };
}
