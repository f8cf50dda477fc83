import { rotatedSize } from '../../../core/formats/orientation.js';
import { sameSize, withSquarePixels } from '../../../core/size.js';
import type { DecoderPacket } from '../bitstream/bitstream.js';
import { isReordered, type PictureOrder } from '../bitstream/h264-order.js';
import type { PictureTrack } from '../tracks/picture-track.js';
import { isInMemory } from './copy-frame.js';
import { UnorderedError } from './decode-faults.js';
import { DecoderCosts } from './decoder-costs.js';
import { DECODER_KINDS, type DecoderKind } from './decoder-kind.js';
import type { DecoderPosition } from './next-step.js';
import { DecodedPicture, PacketDecoder } from './packet-decoder.js';

export interface DecoderEvents {
  /** The receiver closes the picture. */
  output(number: number, picture: DecodedPicture): void;
  /** The decoder has room for more samples. */
  ready(): void;
  /** Reports the pictures that were fed but had not been output when a flush finished. */
  lost(pictures: number[]): void;
  /** The decoder has failed, and is closed. */
  error(error: unknown): void;
}

/** A chunk's timestamp is its picture's number times this, which looks like a plausible frame rate. */
const MICROSECONDS_PER_PICTURE = 40_000;

/** A decoder that keeps track of its position in a video track. */
export class TrackDecoder {
  readonly kind: DecoderKind;
  readonly costs = new DecoderCosts();
  readonly #track: PictureTrack;
  readonly #events: DecoderEvents;
  readonly #decoder: PacketDecoder;
  #run?: { -readonly [K in keyof DecoderPosition]: DecoderPosition[K] } & { pending: Set<number> };
  /** The queue's size at the last `dequeue` event, plus the samples fed since. */
  #queued = 0;
  #lastOrder?: PictureOrder;
  /** Whether the decoder started on the keyframe of an open GOP. */
  startedOpen = false;

  constructor(track: PictureTrack, kind: DecoderKind, events: DecoderEvents) {
    this.kind = kind;
    this.#track = track;
    this.#events = events;
    this.#decoder = new PacketDecoder(track.parts !== undefined, {
      output: (picture) => {
        const number = Math.round(picture.frame.timestamp / MICROSECONDS_PER_PICTURE);
        const run = this.#run;
        if (!run?.pending.delete(number)) return picture.close();
        const heldBack = run.flushed ? undefined : run.pending.size - this.queueSize;
        this.costs.noteOutput(!isInMemory(picture.frame), heldBack);
        events.output(number, this.#withOwnAspect(number, picture));
      },
      dequeue: () => {
        const { queueSize } = this;
        this.costs.noteTaken(performance.now(), this.#queued - queueSize, queueSize === 0);
        this.#queued = queueSize;
        events.ready();
      },
      error: (error) => this.#run && events.error(error),
    });
  }

  get position(): DecoderPosition | undefined {
    return this.#run;
  }

  /** How many samples are queued in the decoder. */
  get queueSize(): number {
    return this.#decoder.queueSize;
  }

  /** Drops what the decoder holds, and starts on a keyframe. */
  start(sample: number, packet: DecoderPacket): void {
    const { formats, description, pictureOf, parts } = this.#track;
    const last = this.#run;
    const empty = last?.flushed && last.pending.size === 0;
    if (last && !empty) this.#decoder.reset();
    if (!empty || description[last.start] !== description[sample]) {
      const kind = DECODER_KINDS[this.kind];
      const { config } = formats[description[sample]];
      this.#decoder.configure({ ...config, ...kind }, parts && { ...parts.format.config, ...kind });
    }
    this.startedOpen = packet.kind === 'open-key';
    const firstPicture = this.startedOpen ? pictureOf[sample] : 0;
    this.#run = { start: sample, firstPicture, next: sample, pending: new Set(), flushed: false };
    this.#queued = 0;
    this.costs.noteQueued(performance.now(), true);
    this.#lastOrder = undefined;
    this.feed(packet, 'key');
  }

  /** Continues at a closed GOP's keyframe without a flush or reset, which would drain the decoder's threads. */
  seek(sample: number, packet: DecoderPacket): void {
    this.startedOpen = false;
    Object.assign(this.#run!, { start: sample, firstPicture: 0, next: sample });
    this.feed(packet);
  }

  /** Decodes the next sample. */
  feed(
    packet: DecoderPacket,
    type: EncodedVideoChunkType = packet.kind === 'key' ? 'key' : 'delta',
  ): void {
    const { pictureOf, parameterSets } = this.#track;
    const run = this.#run!;
    const sample = run.next++;
    const complete = parameterSets?.complete(sample, packet) ?? packet;
    this.#checkOrder(packet);
    run.pending.add(pictureOf[sample]);
    this.#queued++;
    this.costs.noteQueued(performance.now(), false);
    this.#decoder.decode(complete, type, pictureOf[sample] * MICROSECONDS_PER_PICTURE);
  }

  /** Skips the next sample. */
  skip(): void {
    this.#run!.next++;
  }

  flush(): void {
    const run = this.#run!;
    run.flushed = true;
    this.#decoder.flush().then(
      () => {
        if (this.#run !== run) return;
        const lost = [...run.pending];
        run.pending.clear();
        this.#events.lost(lost);
      },
      // The flush rejects after a reset, which needs no report, or after a failure, which `error` reports.
      () => {},
    );
  }

  close(): void {
    this.#run = undefined;
    this.#decoder.close();
  }

  /** Throws on B-frames whose timestamps do not give their order. Opening a file checks only its start for them. */
  #checkOrder({ data }: DecoderPacket): void {
    const { isInOrder, formats, parameterSets } = this.#track;
    if (!isInOrder || parameterSets?.vary) return;
    const before = this.#lastOrder;
    this.#lastOrder = formats[0].bitstream.orderOf?.(data);
    if (isReordered(before, this.#lastOrder)) throw new UnorderedError();
  }

  /** If a stream changes size, the decoder stretches frames to the configured aspect ratio. This undoes that. */
  #withOwnAspect(number: number, picture: DecodedPicture): DecodedPicture {
    const { formats, description, sampleOf } = this.#track;
    const { config, pixelAspect } = formats[description[sampleOf[number]]];
    const stored = picture.frame.visibleRect!;
    if (sameSize(stored, { width: config.codedWidth!, height: config.codedHeight! }))
      return picture;
    const { width, height } = rotatedSize(withSquarePixels(stored, pixelAspect), config);
    const frame = new VideoFrame(picture.frame, { displayWidth: width, displayHeight: height });
    picture.frame.close();
    return new DecodedPicture(frame, picture.alpha);
  }
}
