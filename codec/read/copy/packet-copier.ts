import { sameBytes } from '../../../core/bytes.js';
import { asYuvColour, type YuvColour } from '../../colour.js';
import { readAvcRecord, type AvcRecord } from '../bitstream/avc-record.js';
import { isParameterSet, isSlice } from '../bitstream/h264.js';
import { readSps } from '../bitstream/h264-sps.js';
import { joinNals, splitNals, withoutPadding } from '../bitstream/nal.js';
import type { SampleReader } from '../decode/sample-reader.js';
import { colourNamesOf } from '../tracks/colour.js';
import { packetOf } from '../tracks/packet.js';
import type { PictureFormat } from '../tracks/picture-format.js';
import type { PictureTrack } from '../tracks/picture-track.js';
import { ReadWindow } from './read-window.js';

/** What an export needs to know of a video's stream. */
export interface StreamFacts {
  /** Undefined for HDR and wide gamuts. */
  colour?: YuvColour;
  /** The mean size of a frame in the file. */
  bitsPerFrame: number;
  /** The `avcC` record, if the stream is of a kind that can be joined with an encoder's. */
  record?: Uint8Array;
}

/** Pictures of a stream that need nothing after them. The first starts a closed GOP, or follows other such pictures. */
export interface PacketRequest {
  picture: number;
  /** The most that are wanted. */
  count: number;
  /** Whether the pictures just before were copied. */
  continues: boolean;
  /** How many pictures from the first on are likely to be copied or decoded. */
  upcoming: number;
}

export interface CopiedPacket {
  /** Counted from the first picture that was asked for. */
  picture: number;
  key: boolean;
  /** Its slices, each with a length of four bytes. */
  bytes: Uint8Array<ArrayBuffer>;
}

/** Baseline, Main and High. */
const PROFILES = [66, 77, 100];
const UNSPECIFIED = 2;
/** A request is answered with about this many bytes at most, so that memory does not depend on a GOP's length. */
const BATCH_BYTES = 2 * 1024 * 1024;

/** Reads a video's H.264 packets for an export that copies them. */
export class PacketCopier {
  readonly facts: StreamFacts;
  readonly #track: PictureTrack;
  readonly #reader: SampleReader;
  readonly #window: ReadWindow;
  /** Undefined once the stream is known to be unsafe to copy. */
  #record?: AvcRecord;

  constructor(track: PictureTrack, reader: SampleReader) {
    const [{ config }] = track.formats;
    const record = config.codec.startsWith('avc')
      ? readAvcRecord(config.description as Uint8Array)
      : undefined;
    const colour = colourOf(config, record);
    const isJoinable =
      record &&
      colour &&
      track.formats.length === 1 &&
      !track.parts &&
      isPlain(track.formats[0], record);
    const bitsPerFrame = (8 * track.size.reduce((sum, size) => sum + size, 0)) / track.count;
    this.facts = {
      colour,
      bitsPerFrame,
      record: isJoinable ? (config.description as Uint8Array) : undefined,
    };
    this.#track = track;
    this.#reader = reader;
    this.#window = new ReadWindow(reader.file);
    this.#record = isJoinable ? record : undefined;
  }

  /** As many of the pictures as are safe to copy, in decoding order. That may be none. */
  async read(
    { picture: first, count, continues, upcoming }: PacketRequest,
    signal: AbortSignal,
  ): Promise<CopiedPacket[]> {
    const [track, { file }] = [this.#track, this.#reader];
    const ends =
      this.#record && !track.parameterSets?.vary ? closedEnds(track, first, first + count) : [];
    if (ends.length === 0 || !(continues || track.sync[first])) return [];
    const packets: CopiedPacket[] = [];
    for (let sample = first; sample < ends.at(-1)!; sample++) {
      // The first sample shows whether the rest is worth fetching.
      if (sample === first + 1)
        this.#window.moveTo(
          this.#reader.rangeOf(first, Math.min(first + Math.max(count, upcoming), track.count) - 1),
        );
      const { kind, data } = packetOf(
        track,
        sample,
        await file.read(this.#reader.rangeOf(sample), signal),
      );
      const isSafe =
        kind === 'key' ||
        (kind !== 'damaged' && kind !== 'open-key' && (continues || sample > first));
      const bytes = isSafe && this.#slicesOf(data);
      if (!bytes) break;
      packets.push({ picture: track.pictureOf[sample] - first, key: kind === 'key', bytes });
    }
    return packets.slice(
      0,
      (ends.findLast((end) => end <= first + packets.length) ?? first) - first,
    );
  }

  /** Everything but the slices is left out: other units refer to parameter sets by ids that are about to change. */
  #slicesOf(sample: Uint8Array): Uint8Array<ArrayBuffer> | undefined {
    if (!this.#record) return undefined;
    const { lengthSize, sps, pps } = this.#record;
    const nals = splitNals(sample, lengthSize) ?? [];
    const isKnown = (nal: Uint8Array): boolean =>
      [...sps, ...pps].some((set) => sameBytes(withoutPadding(set), withoutPadding(nal)));
    if (!nals.filter(isParameterSet).every(isKnown)) return (this.#record = undefined);
    const slices = nals.filter(isSlice);
    return slices.length > 0 ? joinNals(slices, 4) : undefined;
  }
}

/**
 * Each sample after `first` before which the stream can be cut: the samples up to it are exactly the pictures up to it.
 * None lies beyond `limit`, and only the last is more than a batch away.
 */
export function closedEnds(
  { pictureOf, size }: Pick<PictureTrack, 'pictureOf' | 'size'>,
  first: number,
  limit: number,
): number[] {
  const ends = [];
  for (let sample = first, latest = first, bytes = 0; sample < limit; sample++) {
    latest = Math.max(latest, pictureOf[sample]);
    bytes += size[sample];
    if (pictureOf[sample] < first || latest >= limit) break;
    if (latest === sample && ends.push(sample + 1) && bytes >= BATCH_BYTES) break;
  }
  return ends;
}

function isPlain({ config, pixelAspect }: PictureFormat, { sps }: AvcRecord): boolean {
  const isUsual = (nal: Uint8Array): boolean => {
    const { is420, mayHaveFields, pixelAspect: stated = 1 } = readSps(nal);
    return PROFILES.includes(nal[1]) && is420 && !mayHaveFields && stated === 1;
  };
  return !config.rotation && !config.flip && pixelAspect === 1 && sps.every(isUsual);
}

/** Tags in the stream override the container's, as they do in the decoder. */
function colourOf({ colorSpace }: VideoDecoderConfig, record?: AvcRecord): YuvColour | undefined {
  const { colourTags = [], fullRange = colorSpace!.fullRange } = record
    ? readSps(record.sps[0])
    : {};
  const colour = { ...colorSpace, fullRange };
  for (const [i, name] of (['primaries', 'transfer', 'matrix'] as const).entries()) {
    const code = colourTags[i] ?? UNSPECIFIED;
    if (code !== UNSPECIFIED)
      Object.assign(colour, { [name]: colourNamesOf({ [name]: code })[name] });
  }
  return asYuvColour(colour);
}
