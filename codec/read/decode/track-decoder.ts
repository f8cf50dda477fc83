import type { SampleKind } from '../bitstream/sample-kind.js';
import type { PictureTrack } from '../mp4/picture-track.js';
import { isInMemory } from './copy-frame.js';
import { DecoderCosts } from './decoder-costs.js';
import { DECODER_KINDS, type DecoderKind } from './decoder-kind.js';
import type { Position } from './next-step.js';

export interface DecoderEvents {
  /** The receiver closes the frame. */
  output(picture: number, frame: VideoFrame): void;
  /** The decoder can take more. */
  ready(): void;
  /** Pictures that went in and will never come out. */
  lost(pictures: number[]): void;
  /** The decoder is closed. */
  error(error: unknown): void;
}

/** Chunks are stamped with their picture's number, spaced as a plausible frame rate. */
const MICROSECONDS_PER_PICTURE = 40_000;

/** A VideoDecoder that knows where in its track it stands. */
export class TrackDecoder {
  readonly kind: DecoderKind;
  readonly costs = new DecoderCosts();
  readonly #track: PictureTrack;
  readonly #events: DecoderEvents;
  readonly #decoder: VideoDecoder;
  #run?: { -readonly [K in keyof Position]: Position[K] } & { inside: Set<number> };
  /** How many samples were queued when it last took one in, or have been since. */
  #queued = 0;
  /** Whether it started on a keyframe of an open group. */
  startedOpen = false;

  constructor(track: PictureTrack, kind: DecoderKind, events: DecoderEvents) {
    this.kind = kind;
    this.#track = track;
    this.#events = events;
    this.#decoder = new VideoDecoder({
      output: (frame) => {
        const picture = Math.round(frame.timestamp / MICROSECONDS_PER_PICTURE);
        const run = this.#run;
        if (!run?.inside.delete(picture)) return frame.close();
        const heldBack = run.flushed ? undefined : run.inside.size - this.backlog;
        this.costs.noteOutput(!isInMemory(frame), heldBack);
        events.output(picture, frame);
      },
      error: (error) => this.#run && events.error(error),
    });
    this.#decoder.ondequeue = () => {
      this.costs.noteTaken(performance.now(), this.#queued - this.backlog, this.backlog === 0);
      this.#queued = this.backlog;
      events.ready();
    };
  }

  get position(): Position | undefined {
    return this.#run;
  }

  /** How many samples wait to be taken in. */
  get backlog(): number {
    return this.#decoder.decodeQueueSize;
  }

  /** Drops what the decoder holds, and starts on a keyframe. */
  start(sample: number, bytes: Uint8Array, kind: SampleKind): void {
    const { formats, description, pictureOf } = this.#track;
    const last = this.#run;
    const empty = last?.flushed && last.inside.size === 0;
    if (last && !empty) this.#decoder.reset();
    if (!empty || description[last.start] !== description[sample]) {
      this.#decoder.configure({
        ...formats[description[sample]].config,
        ...DECODER_KINDS[this.kind],
      });
    }
    this.startedOpen = kind === 'open-key';
    const floor = this.startedOpen ? pictureOf[sample] : 0;
    this.#run = { start: sample, floor, next: sample, inside: new Set(), flushed: false };
    this.#queued = 0;
    this.costs.noteQueued(performance.now(), true);
    this.feed(bytes, 'key');
  }

  /** Goes on at a closed group's keyframe without draining the decoder's threads. */
  leap(sample: number, bytes: Uint8Array): void {
    this.startedOpen = false;
    Object.assign(this.#run!, { start: sample, floor: 0, next: sample });
    this.feed(bytes, 'key');
  }

  /** Decodes the next sample. */
  feed(data: Uint8Array, kind: SampleKind): void {
    const run = this.#run!;
    const picture = this.#track.pictureOf[run.next++];
    run.inside.add(picture);
    const type = kind === 'key' ? 'key' : 'delta';
    const timestamp = picture * MICROSECONDS_PER_PICTURE;
    this.#queued++;
    this.costs.noteQueued(performance.now(), false);
    this.#decoder.decode(new EncodedVideoChunk({ type, timestamp, data }));
  }

  /** Leaves the next sample out. */
  skip(): void {
    this.#run!.next++;
  }

  flush(): void {
    const run = this.#run!;
    run.flushed = true;
    this.#decoder.flush().then(
      () => {
        if (this.#run !== run) return;
        const lost = [...run.inside];
        run.inside.clear();
        this.#events.lost(lost);
      },
      // A reset needs no report, and a failure arrives through `error`.
      () => {},
    );
  }

  close(): void {
    this.#run = undefined;
    this.#decoder.ondequeue = null;
    if (this.#decoder.state !== 'closed') this.#decoder.close();
  }
}
