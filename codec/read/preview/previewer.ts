import { isOutage } from '../../../core/errors.js';
import type { Size } from '../../../core/size.js';
import { sizeOf } from '../../frame-size.js';
import type { Hold } from '../bytes/cached-file.js';
import type { DecoderPool } from '../decode/decoder-pool.js';
import { shrinkFrame } from '../decode/shrink-frame.js';
import { DRAW_MS, framesOnPath, keyFramesNear, type DragPosition } from './drag-path.js';
import { StillDecoder, type StillSource } from './still-source.js';

/** What the previewers of one video share. */
export interface PreviewOutput {
  /** The video's display size. */
  readonly size: Size;
  /** Frames not to decode again: the page has their preview, or soon will, or they cannot be decoded. */
  readonly made: Set<number>;
  /** The receiver closes the preview. */
  deliver(frame: number, preview: VideoFrame): void;
}

/** Over HTTP/1.1, Chrome makes six requests at once. */
const MAX_FETCHES = 5;
const FETCHED_DRAWS = 8;
const MAX_HOLDS = 2 * FETCHED_DRAWS;
const MAX_KEYFRAME_DECODERS = 4;
/** How many nearby keyframes are checked for cached bytes when the expected frame's are missing. */
const MAX_SEARCH = 64;

/**
 * Makes previews ahead of one player's drag. Fetching and decoding each target the frame that the drag will have
 * reached when they finish, estimated from how long they have recently taken.
 */
export class Previewer {
  readonly #source: StillSource;
  readonly #output: PreviewOutput;
  readonly #decoders: StillDecoder[];
  readonly #idle: StillDecoder[];
  readonly #fetches = new Set<AbortController>();
  /** Holds on the latest fetches, which a full cache would otherwise drop before they are decoded. */
  readonly #fetched: Hold[] = [];
  #coarse?: Hold;
  #drag?: DragPosition & { at: number };
  #fetchMs = 0;
  #decodeMs = 0;

  constructor(source: StillSource, pool: DecoderPool, output: PreviewOutput) {
    this.#source = source;
    this.#output = output;
    const forKeyframes = Math.min(MAX_KEYFRAME_DECODERS, navigator.hardwareConcurrency);
    const length = source.coarse ? 1 : forKeyframes;
    this.#decoders = Array.from({ length }, () => new StillDecoder(source, pool));
    this.#idle = [...this.#decoders];
  }

  follow(drag: DragPosition): void {
    const { coarse, reader } = this.#source;
    const wasMoving = this.#drag?.moving;
    this.#drag = { ...drag, at: performance.now() };
    // Once the drag stops, the connection is needed for the exact frame.
    if (wasMoving && !drag.moving) this.#stopFetching();
    if (drag.moving && coarse) this.#coarse ??= reader.file.hold(coarse, () => this.#work());
    this.#work();
  }

  close(): void {
    this.#drag = undefined;
    this.#stopFetching();
    for (const decoder of this.#decoders) decoder.close();
  }

  #work(): void {
    const drag = this.#drag;
    const { keyFrames, coarse, reader } = this.#source;
    if (!drag || (!drag.moving && !coarse)) return;
    const { made } = this.#output;
    const stills = { keyFrames, everyFrame: coarse !== undefined };
    const lead = performance.now() - drag.at + this.#decodeMs + DRAW_MS / 2;

    for (const frame of framesOnPath(drag, stills, lead + this.#fetchMs, FETCHED_DRAWS)) {
      if (this.#fetches.size >= MAX_FETCHES) break;
      const isDue =
        !made.has(frame) &&
        !this.#source.rangesOf(frame).every((range) => reader.file.expects(range));
      if (isDue) void this.#fetch(frame);
    }
    const draws = coarse ? 1 : 2 * this.#decoders.length;
    for (const expected of framesOnPath(drag, stills, lead, draws)) {
      if (this.#idle.length === 0) break;
      const frame = [expected, ...keyFramesNear(drag, keyFrames, expected).take(MAX_SEARCH)].find(
        (near) =>
          made.has(near) || this.#source.rangesOf(near).every((range) => reader.file.has(range)),
      );
      if (frame !== undefined && !made.has(frame)) void this.#decode(frame);
    }
  }

  async #fetch(frame: number): Promise<void> {
    const stop = new AbortController();
    const began = performance.now();
    const { file } = this.#source.reader;
    this.#fetches.add(stop);
    const ranges = this.#source.rangesOf(frame);
    const holds = ranges.map((range) => file.hold(range));
    const reads = ranges.map((range) => file.load(range, stop.signal));
    // A failure is ignored here. The request for the exact frame will report it.
    const hasCome = await Promise.all(reads).then(Boolean, () => false);
    this.#fetches.delete(stop);
    const isUseful = hasCome && !stop.signal.aborted;
    if (isUseful) this.#fetched.unshift(...holds);
    for (const hold of isUseful ? this.#fetched.splice(MAX_HOLDS) : holds) hold.release();
    if (!isUseful) return;
    this.#fetchMs = smoothed(this.#fetchMs, performance.now() - began);
    this.#work();
  }

  async #decode(frame: number): Promise<void> {
    const { made } = this.#output;
    const decoder = this.#idle.pop()!;
    const began = performance.now();
    made.add(frame);
    try {
      const picture = await decoder.decode(frame);
      const size = this.#source.coarse ? this.#output.size : sizeOf(picture);
      const preview = await shrinkFrame(picture, size).finally(() => picture.close());
      this.#output.deliver(frame, preview);
      this.#decodeMs = smoothed(this.#decodeMs, performance.now() - began);
    } catch (error) {
      if (!this.#drag || isOutage(error)) made.delete(frame);
    }
    this.#idle.push(decoder);
    this.#work();
  }

  #stopFetching(): void {
    for (const hold of [this.#coarse, ...this.#fetched.splice(0)]) hold?.release();
    this.#coarse = undefined;
    for (const stop of this.#fetches) stop.abort();
    this.#fetches.clear();
  }
}

/** A moving average. Each value is capped, so that one slow request does not put the target far ahead. */
function smoothed(mean: number, ms: number): number {
  return mean === 0 ? Math.min(ms, 200) : mean + (Math.min(ms, 500) - mean) * 0.2;
}
