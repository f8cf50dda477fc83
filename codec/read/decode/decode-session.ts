import { isKey, type DecoderPacket } from '../bitstream/bitstream.js';
import { packetOf } from '../tracks/packet.js';
import type { PictureTrack } from '../tracks/picture-track.js';
import {
  codedFault,
  damaged,
  decoderFailed,
  isRejection,
  UnorderedError,
} from './decode-faults.js';
import { decoderKindFor, type DecoderKind } from './decoder-kind.js';
import type { DecoderPool, PoolClient } from './decoder-pool.js';
import { deliver, type SessionOutput } from './deliver.js';
import { nextStep, type Drain } from './next-step.js';
import type { DecodeOrder } from './order.js';
import type { DecodedPicture } from './packet-decoder.js';
import type { SampleReader } from './sample-reader.js';
import { SampleWindow } from './sample-window.js';
import { TrackDecoder } from './track-decoder.js';

/** Enough queued samples to keep a decoder busy, and few to waste when a new order arrives. */
const MAX_QUEUE_SIZE = 3;
/** How long a decoder may do nothing before it counts as stalled: on the first try, and on the retry. */
const STALL_TIMEOUTS_MS = [2000, 10_000];
/** A decoder that cannot start on an open GOP's keyframe fails within this many samples. */
const OPEN_GOP_ERROR_SAMPLES = 24;
/** How long to wait for the bytes of a sample that would only push a picture out. After that, flushing is quicker. */
const PUSH_WAIT_MS = 15;
/** How long a session counts as playing after its last order, and how long a busy one may keep others waiting. */
const TURN_MS = 500;
/** After this long with nothing to decode, a session releases its bytes, so that the cache may drop them. */
const IDLE_MS = 1000;

/**
 * Decodes the pictures that one reader orders, with one decoder. Every event ends in `#work`, which decides what to do
 * from the current state alone, so the order can be replaced at any moment.
 */
export class DecodeSession implements PoolClient {
  readonly #track: PictureTrack;
  readonly #window: SampleWindow;
  readonly #pool: DecoderPool;
  readonly #output: SessionOutput;

  /** Pictures still to deliver, the most urgent first, and whether each is to be copied. */
  #wanted = new Map<number, boolean>();
  #urgent = false;
  #forwards = false;
  #playing = false;
  /** Pictures that came out while nothing was wanted. They are likely to be ordered next. */
  readonly #early = new Map<number, DecodedPicture>();
  #decoder?: TrackDecoder;
  /** After an error, this picture is decoded alone to learn whether it caused the error. */
  #suspect?: number;
  /** Whether the suspect has failed alone too, and is being retried on a software decoder. */
  #triesSoftware = false;
  #preferred: DecodeOrder['decoder'];
  #watchdog?: ReturnType<typeof setTimeout>;
  #orderedAt = 0;
  #turnStartedAt = Infinity;

  constructor(track: PictureTrack, reader: SampleReader, pool: DecoderPool, output: SessionOutput) {
    this.#track = track;
    this.#window = new SampleWindow(reader, {
      loaded: () => this.#work(),
      failed: (error) => this.#readFailed(error),
    });
    this.#pool = pool;
    this.#output = output;
  }

  get decoders(): number {
    return this.#track.parts ? 2 : 1;
  }

  get playing(): boolean {
    return this.#playing && performance.now() - this.#orderedAt < TURN_MS;
  }

  get canYield(): boolean {
    const longest = Math.max(performance.now() - this.#turnStartedAt, this.#window.waited ?? 0);
    return this.#wanted.size === 0 || longest >= TURN_MS;
  }

  order({ pictures, added, urgent, forwards, playing, decoder }: DecodeOrder): void {
    // A picture that is in neither map has already been delivered, and is on its way to the reader.
    const copies = new Map([...this.#wanted, ...added]);
    this.#wanted = new Map(pictures.filter((p) => copies.has(p)).map((p) => [p, copies.get(p)!]));
    this.#urgent = urgent;
    this.#forwards = forwards;
    this.#playing = playing;
    this.#preferred = decoder;
    this.#orderedAt = performance.now();
    if (pictures.length === 0 && !forwards) this.#window.clear();
    for (const [number, picture] of this.#early) {
      if (!this.#wanted.has(number)) continue;
      this.#early.delete(number);
      this.#deliver(number, picture);
    }
    this.#work();
  }

  resume(): void {
    this.#work();
  }

  evict(): void {
    this.#dropDecoder();
    this.#pool.leave(this);
    clearTimeout(this.#watchdog);
    if (this.#wanted.size === 0) this.#window.clear();
    // A session that is waiting for bytes rejoins the pool's queue when they arrive.
    else if (this.#window.waited === undefined) this.#work();
  }

  close(): void {
    this.#wanted.clear();
    this.evict();
  }

  #work(): void {
    clearTimeout(this.#watchdog);
    if (!this.#wanted.has(this.#suspect ?? -1)) this.#suspect = undefined;
    if (this.#suspect === undefined) this.#triesSoftware = false;
    const hasTurn = this.#wanted.size > 0 && this.#pool.admit(this);
    if (hasTurn) {
      // The decoder may need the buffers of the early pictures for its new work.
      this.#dropEarly();
      try {
        while (this.#step());
      } catch (error) {
        return this.#recover(error);
      }
    }
    this.#setWatchdog(hasTurn);
    this.#pool.rebalance();
  }

  /** Sets a timeout for the case that no further event comes. */
  #setWatchdog(hasTurn: boolean): void {
    const after = (ms: number, action: () => void): void => {
      clearTimeout(this.#watchdog);
      this.#watchdog = setTimeout(action, ms);
    };
    const { waited } = this.#window;
    if (this.#wanted.size === 0) return after(IDLE_MS, () => this.#window.releaseWhenLoaded());
    if (!hasTurn) return;
    if (waited !== undefined && waited < PUSH_WAIT_MS)
      return after(PUSH_WAIT_MS, () => this.#work());
    // A prefetching hardware decoder may pause until its earlier frames are closed, which is not a stall.
    if (waited !== undefined || !this.#urgent)
      return after(TURN_MS + 1, () => this.#pool.rebalance());
    const timeout = STALL_TIMEOUTS_MS[this.#suspect === undefined ? 0 : 1];
    after(timeout, () => this.#recover(decoderFailed('it stopped answering')));
  }

  /** Takes one step. Returns false when nothing more can be done before the next event. */
  #step(): boolean {
    const alone = this.#suspect !== undefined;
    const wanted = alone ? [this.#suspect!] : [...this.#wanted.keys()];
    const { position, costs } = this.#decoder ?? {};
    const drain: Drain = alone ? 'flush' : this.#feedsAhead ? 'push' : 'either';
    const step = nextStep(this.#track, position, wanted, drain, costs?.isHardware);
    switch (step.do) {
      case 'start':
      case 'seek':
        return this.#start(step.sample, step.do === 'seek');
      case 'feed':
        return this.#decoder!.queueSize < MAX_QUEUE_SIZE && this.#feed(wanted);
      case 'push':
        // Samples are pushed one at a time, since each may be the last that is needed.
        if (!this.#forwards && (this.#window.waited ?? 0) >= PUSH_WAIT_MS) this.#flush();
        else if (this.#decoder!.queueSize === 0) this.#feed(wanted);
        return false;
      case 'flush':
        this.#flush();
        return false;
      case 'give-up':
        this.#fail([step.picture], damaged('no keyframe comes before it'));
        return true;
      case 'wait':
        return false;
    }
  }

  #flush(): void {
    this.#window.stopWaiting();
    this.#decoder!.flush();
  }

  #packetOf(sample: number): DecoderPacket | undefined {
    const bytes = this.#window.bytesOf(sample, this.#feedsAhead);
    return bytes && packetOf(this.#track, sample, bytes);
  }

  #start(sample: number, seek: boolean): boolean {
    const packet = this.#packetOf(sample);
    if (!packet) return false;
    const search = isKey(packet.kind) && this.#track.parameterSets?.search(sample, packet);
    if (search) return (this.#window.waitFor(sample, search), false);
    // A sample that the file marks as sync may be no keyframe: https://github.com/WebAV-Tech/WebAV/issues/206
    if (!isKey(packet.kind)) this.#track.sync[sample] = 0;
    else if (this.#decoder && this.#isWrongKind(this.#decoder)) this.#dropDecoder();
    else if (!seek) (this.#decoder ??= this.#createDecoder()).start(sample, packet);
    else if (packet.kind === 'key') this.#decoder!.seek(sample, packet);
    else this.#decoder!.flush();
    return true;
  }

  #feed(wanted: number[]): boolean {
    const decoder = this.#decoder!;
    const { next, firstPicture } = decoder.position!;
    const packet = this.#packetOf(next);
    if (!packet) return false;
    const { kind } = packet;
    if (kind === 'damaged') throw damaged('its data is garbled');
    // A switch to another kind of decoder can only happen at a keyframe.
    if (kind === 'key' && this.#isWrongKind(decoder)) return (decoder.flush(), true);

    const picture = this.#track.pictureOf[next];
    const passed = !wanted.includes(picture) && wanted.some((other) => other > picture);
    if (picture < firstPicture || (passed && kind === 'disposable')) {
      decoder.skip();
      // The decoder fires no event for a skipped sample.
      queueMicrotask(() => this.#work());
    } else {
      decoder.feed(packet);
    }
    return true;
  }

  #readFailed(error: unknown): void {
    if (this.#suspect === undefined) return this.#recover(error);
    // The retry could not get its bytes. The reader would wait in vain for the other pictures, so they fail too.
    this.#fail([...this.#wanted.keys()], error);
    this.#work();
  }

  /** Whether to keep feeding the decoder samples after the wanted ones, instead of flushing it. */
  get #feedsAhead(): boolean {
    const { isInOrder, formats } = this.#track;
    // If the stream declares B-frames but the timestamps show none, only the next sample reveals a wrong order.
    if (isInOrder && formats[0].bitstream.statesReordering) return true;
    return this.#forwards || (this.#decoder?.costs.prefersPushing ?? false);
  }

  get #kind(): DecoderKind {
    return this.#triesSoftware ? 'software' : decoderKindFor(this.#track, this.#preferred);
  }

  /** A decoder of kind 'any' need not be replaced if the browser chose software for it. */
  #isWrongKind({ kind, costs }: TrackDecoder): boolean {
    return kind !== this.#kind && (kind !== 'any' || costs.isHardware);
  }

  #createDecoder(): TrackDecoder {
    return new TrackDecoder(this.#track, this.#kind, {
      output: (number, picture) => {
        if (this.#wanted.has(number)) this.#deliver(number, picture);
        else if (this.#wanted.size === 0) this.#early.set(number, picture);
        else picture.close();
        this.#work();
      },
      ready: () => this.#work(),
      lost: (pictures) => {
        const missed = pictures.find((picture) => this.#wanted.has(picture));
        if (missed === undefined) this.#work();
        else this.#recover(damaged('the decoder gave no picture'), [missed]);
      },
      error: (error) => this.#recover(error),
    });
  }

  #deliver(number: number, picture: DecodedPicture): void {
    const copy = this.#wanted.get(number)!;
    if (this.#triesSoftware && number === this.#suspect) this.#track.software = 'needed';
    this.#wanted.delete(number);
    this.#turnStartedAt = Math.min(this.#turnStartedAt, performance.now());
    deliver(this.#track, { number, picture, copy }, this.#output);
  }

  /**
   * A decoder reports an error late, and does not say which sample caused it. So a picture is reported as failed only
   * after it has failed again on a new decoder that was given only the samples that it needs.
   */
  #recover(error: unknown, [suspect]: Iterable<number> = this.#wanted.keys()): void {
    const { position, startedOpen, kind } = this.#decoder ?? {};
    this.#dropDecoder();
    const isEarly = position && position.next - position.start <= OPEN_GOP_ERROR_SAMPLES;
    if (error instanceof UnorderedError) {
      this.#fail([...this.#wanted.keys()], error);
    } else if (isRejection(error) && startedOpen && isEarly) {
      // Chrome fails when samples after an open GOP's keyframe release references from before that keyframe
      // (https://github.com/Vanilagy/mediabunny/issues/477). The retry starts on the previous keyframe.
      this.#track.sync[position.start] = 0;
    } else if (this.#suspect === undefined) {
      this.#suspect = suspect;
    } else if (kind === 'any' && this.#track.software && error instanceof DOMException) {
      // Chrome does not fall back to software when its hardware decoder rejects a stream, such as an interlaced one.
      this.#triesSoftware = true;
    } else {
      this.#fail([this.#suspect], codedFault(error));
    }
    this.#work();
  }

  #fail(pictures: number[], error: unknown): void {
    this.#suspect = undefined;
    for (const picture of pictures) {
      if (this.#wanted.delete(picture)) this.#output.failure(picture, error);
    }
  }

  #dropDecoder(): void {
    this.#dropEarly();
    this.#decoder?.close();
    this.#decoder = undefined;
    this.#turnStartedAt = Infinity;
  }

  #dropEarly(): void {
    for (const picture of this.#early.values()) picture.close();
    this.#early.clear();
  }
}
