import { FramewellError } from '../../../core/errors.js';
import type { YuvColour } from '../../colour.js';
import { avcCodecOf, readAvcRecord } from '../../read/bitstream/avc-record.js';
import { isParameterSet, isSlice } from '../../read/bitstream/h264.js';
import { isSps } from '../../read/bitstream/h264-sps.js';
import { joinNals, splitNals } from '../../read/bitstream/nal.js';
import {
  viewOf,
  type EncodedPacket,
  type PacketSink,
  type TrackConfig,
  type TrackName,
} from '../packets.js';
import {
  joinedRecord,
  ParameterSetTable,
  type JoinedStream,
  type ParameterSetList,
} from './parameter-set-table.js';

export type FrameTimes = Pick<EncodedPacket, 'time' | 'duration'>;

/** Ids are kept free for this many sets of the encoder's, which may change them when it is started again. */
const ENCODER_SETS = 4;

/** An export's video track: it takes an encoder's packets and copied ones, and passes them on as one stream. */
export class JoinedTrack implements PacketSink {
  /** The times of the frames that are in the encoder, the oldest first. */
  readonly encoding: FrameTimes[] = [];
  readonly #sink: PacketSink;
  readonly #colour: YuvColour;
  readonly #table: ParameterSetTable;
  /** The streams that the track has packets of. */
  readonly #used = new Set<JoinedStream>();
  #config!: VideoDecoderConfig;
  /** Undefined if the encoder is not an H.264 one. */
  #encoderSets?: ParameterSetList;
  #encoded?: JoinedStream;

  constructor(sink: PacketSink, colour: YuvColour) {
    this.#sink = sink;
    this.#colour = colour;
    this.#table = new ParameterSetTable(colour);
  }

  /** Undefined if the stream with this `avcC` record cannot be copied into the track. */
  admit(record: Uint8Array): JoinedStream | undefined {
    return this.#encoderSets && this.#table.admit(readAvcRecord(record), ENCODER_SETS);
  }

  append(stream: JoinedStream, packet: EncodedPacket): void {
    if (this.#used.size < this.#used.add(stream).size) {
      const description = joinedRecord([...this.#used]);
      const codec = avcCodecOf(description.subarray(1, 4));
      this.#sink.describe('picture', { ...this.#config, codec, description });
    }
    this.#sink.add({ ...packet, bytes: stream.renumber(packet.bytes) });
  }

  describe(track: TrackName, config: TrackConfig): void {
    this.#config = { ...config, colorSpace: this.#colour };
    if (config.description) this.#encoderSets = readAvcRecord(viewOf(config.description));
    else this.#sink.describe(track, this.#config);
  }

  /** Takes a packet from the encoder. */
  add(encoded: EncodedPacket): void {
    const packet = { ...encoded, ...this.encoding.shift()! };
    if (!this.#encoderSets) return this.#sink.add(packet);
    const nals = splitNals(packet.bytes, 4) ?? [];
    const sets = nals.filter(isParameterSet);
    if (sets.length > 0 || !this.#encoded) {
      const [sps, pps] = [sets.filter(isSps), sets.filter((nal) => !isSps(nal))];
      const before = this.#encoderSets;
      this.#encoderSets = {
        sps: sps.length > 0 ? sps : before.sps,
        pps: pps.length > 0 ? pps : before.pps,
      };
      this.#encoded = this.#table.admit(this.#encoderSets);
    }
    if (this.#encoded)
      this.append(this.#encoded, { ...packet, bytes: joinNals(nals.filter(isSlice), 4) });
    else
      this.fail(
        new FramewellError(
          'encoder-failed',
          "The browser's encoder changed its settings too often. Try again.",
        ),
      );
  }

  fail(error: FramewellError): void {
    this.#sink.fail(error);
  }
}
