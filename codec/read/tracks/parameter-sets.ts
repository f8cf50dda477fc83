import { joinBytes, sameBytes } from '../../../core/bytes.js';
import { isKey, type Bitstream, type DecoderPacket } from '../bitstream/bitstream.js';
import type { CachedFile } from '../bytes/cached-file.js';
import type { Samples, VideoTrack } from './demuxed.js';
import type { PictureFormat } from './picture-format.js';

/** Parameter sets lie within this many bytes of a sample's start: at most an encoder's SEI note precedes them. */
const HEAD_BYTES = 4096;
const READS_AT_ONCE = 6;

type SampleTable = Pick<Samples, 'offset' | 'size' | 'sync' | 'description'> &
  Pick<VideoTrack, 'strippedHeader'> & { readonly formats: PictureFormat[] };

/**
 * Tracks which parameter sets apply at each H.264 or HEVC keyframe. In a file joined from several videos without
 * re-encoding, the later videos' sets are inside their samples, and not every keyframe repeats them.
 */
export class ParameterSets {
  readonly #track: SampleTable;
  readonly #file: CachedFile;
  /** The sets carried by each keyframe that has been inspected, or undefined if it carries none. */
  readonly #carried = new Map<number, Uint8Array | undefined>();
  /** The searches by keyframe. The value is undefined once a search has finished. */
  readonly #searches = new Map<number, Promise<void> | undefined>();
  #vary = false;
  #changesMidStream = false;

  constructor(track: SampleTable, file: CachedFile) {
    this.#track = track;
    this.#file = file;
  }

  /** Whether any sets have been seen that differ from those in the track's description. */
  get vary(): boolean {
    return this.#vary;
  }

  /**
   * Reads earlier keyframes for this one's sets, or returns undefined if there is no need. Programs that join videos
   * put the sets in every IDR picture, so a closed GOP needs a search only if the file is known to change them.
   */
  search(sample: number, { kind, data }: DecoderPacket): Promise<void> | undefined {
    if (this.#note(sample, data)) return undefined;
    if (this.#searches.has(sample)) return this.#searches.get(sample);
    const first = this.#track.sync.indexOf(1);
    const mayBeJoined = !this.#carried.has(first) || this.#carried.get(first);
    const isSuspect = this.#changesMidStream || (kind === 'open-key' && mayBeJoined);
    if (!isSuspect) return undefined;
    const search = this.#readBack(sample, first);
    this.#searches.set(sample, search);
    search.then(
      () => this.#searches.set(sample, undefined),
      () => this.#searches.delete(sample),
    );
    return search;
  }

  /** Prepends the sets that a keyframe needs, if it lacks them. Other samples are returned unchanged. */
  complete(sample: number, packet: DecoderPacket): DecoderPacket {
    if (!isKey(packet.kind) || this.#note(sample, packet.data) || !this.#vary) return packet;
    const carrier = this.#keyframesBefore(sample).find((key) => this.#carried.get(key));
    const sets = this.#carried.get(carrier ?? -1) ?? this.#bitstreamAt(sample).parameterSets!;
    return { ...packet, data: joinBytes([sets, packet.data]) };
  }

  async #readBack(sample: number, first: number): Promise<void> {
    const isWorthIt = this.#changesMidStream || (await this.#read(first));
    const keys = isWorthIt ? [...this.#keyframesBefore(sample)] : [];
    while (keys.length > 0) {
      const reads = keys.splice(0, READS_AT_ONCE).map((key) => this.#read(key));
      if ((await Promise.all(reads)).some(Boolean)) break;
    }
  }

  async #read(sample: number): Promise<Uint8Array | undefined> {
    if (this.#carried.has(sample)) return this.#carried.get(sample);
    const start = this.#track.offset[sample];
    const end = start + Math.min(HEAD_BYTES, this.#track.size[sample]);
    const head = await this.#file.read({ start, end });
    return this.#note(sample, joinBytes([this.#track.strippedHeader ?? new Uint8Array(), head]));
  }

  #note(sample: number, bytes: Uint8Array): Uint8Array | undefined {
    if (this.#carried.has(sample)) return this.#carried.get(sample);
    const bitstream = this.#bitstreamAt(sample);
    const own = bitstream.parameterSets!;
    const sets = bitstream.parameterSetsIn!(bytes.subarray(0, HEAD_BYTES));
    const differs = sets && !sameBytes(sets, own);
    if (differs) this.#vary = true;
    if (differs && sample > this.#track.sync.indexOf(1)) this.#changesMidStream = true;
    this.#carried.set(sample, sets && (differs ? sets : own));
    return sets;
  }

  #bitstreamAt(sample: number): Bitstream {
    return this.#track.formats[this.#track.description[sample]].bitstream;
  }

  /** The nearest first. This includes keyframes whose `sync` flag was cleared because decoding failed to start there. */
  *#keyframesBefore(sample: number): Generator<number> {
    const { sync, description } = this.#track;
    for (let n = sample - 1; description[n] === description[sample]; n--) {
      if (sync[n] || this.#carried.has(n)) yield n;
    }
  }
}
