import type { YuvColour } from '../../colour.js';
import { writeAvcRecord, type AvcRecord } from '../../read/bitstream/avc-record.js';
import { joinNals, splitNals } from '../../read/bitstream/nal.js';
import { spsWithColour } from '../picture/h264-colour.js';
import { keepsAlignment, renumberPps, renumberSlice, renumberSps } from './h264-ids.js';

export type ParameterSetList = Pick<AvcRecord, 'sps' | 'pps'>;

/** One stream's parameter sets under the ids that they have in the joined track. */
export interface JoinedStream extends ParameterSetList {
  /** Gives slices, which have lengths of four bytes, the new ids. */
  renumber(sample: Uint8Array): Uint8Array;
}

/** An `avcC` record lists at most 31 SPS and 255 PPS. */
const IDS = { sps: 31, pps: 255 };
const HIGH_PROFILE = 100;
/** What the High profile appends to a record: 4:2:0, 8 bits, and no SPS extension. */
const HIGH_EXTENSION = Uint8Array.of(0xfd, 0xf8, 0xf8, 0);

/** Lets one `avc1` track hold several H.264 streams, by listing all their parameter sets under different ids. */
export class ParameterSetTable {
  readonly #colour: YuvColour;
  readonly #streams = new Map<string, JoinedStream | undefined>();
  #taken = { sps: new Set<number>(), pps: new Set<number>() };

  constructor(colour: YuvColour) {
    this.#colour = colour;
  }

  /** Undefined if that would leave fewer than `spare` ids for other streams. The same sets always get the same ids. */
  admit(sets: ParameterSetList, spare = 0): JoinedStream | undefined {
    const key = [...sets.sps, ...sets.pps].join(' ');
    if (!this.#streams.has(key)) this.#streams.set(key, this.#allocate(sets, spare));
    return this.#streams.get(key);
  }

  #allocate(sets: ParameterSetList, spare: number): JoinedStream | undefined {
    const taken = structuredClone(this.#taken);
    let isFull = false;
    const take = (kind: keyof typeof IDS, fits: (id: number) => boolean): number => {
      const id = Array(IDS[kind])
        .keys()
        .find((each) => !taken[kind].has(each) && fits(each));
      isFull ||= id === undefined;
      taken[kind].add(id ?? 0);
      return id ?? 0;
    };
    const ids = { sps: new Map<number, number>(), pps: new Map<number, number>() };
    const idOf =
      (kind: keyof typeof IDS) =>
      (old: number): number => {
        if (!ids[kind].has(old))
          ids[kind].set(
            old,
            take(kind, (id) => kind === 'sps' || keepsAlignment(old, id)),
          );
        return ids[kind].get(old)!;
      };
    const sps = sets.sps.map((nal) => renumberSps(spsWithColour(nal, this.#colour), idOf('sps')));
    const pps = sets.pps.map((nal) => renumberPps(nal, idOf('pps'), idOf('sps')));
    const allocated = structuredClone(taken);
    for (let n = 0; n < spare; n++) {
      take('sps', () => true);
      take('pps', (id) => keepsAlignment(0, id));
    }
    if (isFull) return undefined;

    this.#taken = allocated;
    const isUnchanged = ids.pps.entries().every(([old, id]) => old === id);
    const ppsId = (old: number): number => ids.pps.get(old) ?? old;
    const renumber = (sample: Uint8Array): Uint8Array =>
      isUnchanged
        ? sample
        : joinNals(
            splitNals(sample, 4)!.map((nal) => renumberSlice(nal, ppsId)),
            4,
          );
    return { sps, pps, renumber };
  }
}

/** The `avcC` record of a track with these streams. It states the highest of their profiles and levels. */
export function joinedRecord(streams: ParameterSetList[]): Uint8Array {
  const sps = streams.flatMap((stream) => stream.sps).sort((a, b) => b[1] - a[1] || b[3] - a[3]);
  const pps = streams.flatMap((stream) => stream.pps);
  const extension = sps[0][1] === HIGH_PROFILE ? HIGH_EXTENSION : new Uint8Array();
  const record = writeAvcRecord({ lengthSize: 4, sps, pps, extension });
  record[2] = sps.reduce((common, [, , constraints]) => common & constraints, 0xff);
  record[3] = Math.max(...sps.map(([, , , level]) => level));
  return record;
}
