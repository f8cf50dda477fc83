import { unlessAborted } from '../../../core/abort.js';
import type { FramewellError } from '../../../core/errors.js';
import { clamp, span } from '../../../core/numbers.js';
import { memoryFor } from '../../settings.js';
import { newId, type SessionReceiver } from '../decode-worker.js';
import type { VideoFile } from '../video-file.js';
import { prefetchStart } from './prefetch.js';

/** Going backwards, at most this many frames are decoded in one pass and kept. */
const MAX_BEHIND = 60;

/**
 * Decodes frames that are known in advance, for an export. It goes round the cache, where a player may have put RGB
 * copies of them.
 */
export class FrameQueue implements SessionReceiver {
  readonly #file: VideoFile;
  readonly #sessionId = newId();
  /** The frames that are still to be taken, in order. */
  readonly #expected: number[] = [];
  /** By picture. */
  readonly #decoded = new Map<number, VideoFrame | FramewellError>();
  #ordered = new Set<number>();
  #latest = -1;
  #backwards = false;
  #planning = false;
  #arrived?: () => void;

  /** The caller closes it. */
  constructor(file: VideoFile) {
    this.#file = file;
    file.worker.sessions.set(this.#sessionId, this);
  }

  /** Adds a frame to the end of the queue. */
  expect(frame: number): void {
    if (frame !== this.#latest) this.#backwards = frame < this.#latest;
    this.#expected.push((this.#latest = frame));
    this.#planSoon();
  }

  /** Takes the first frame of the queue. The caller closes it. */
  async take(signal: AbortSignal): Promise<VideoFrame> {
    const picture = this.#file.timeline.pictures[this.#expected[0]];
    while (!this.#decoded.has(picture)) {
      const arrival = new Promise<void>((arrived) => (this.#arrived = arrived));
      await unlessAborted(arrival, signal, this.#file.closed);
    }
    const frame = this.#decoded.get(picture)!;
    if (!(frame instanceof VideoFrame)) throw frame;
    this.#expected.shift();
    this.#planSoon();
    return frame.clone();
  }

  receive(picture: number, frame: VideoFrame): void {
    if (this.#ordered.delete(picture)) this.#decoded.set(picture, frame);
    else frame.close();
    this.#arrived?.();
  }

  fail(picture: number, error: FramewellError): void {
    if (this.#ordered.delete(picture)) this.#decoded.set(picture, error);
    this.#arrived?.();
  }

  close(): void {
    const { worker, id } = this.#file;
    this.#planning = true;
    this.#keepOnly(new Set());
    worker.sessions.delete(this.#sessionId);
    worker.notify.closeSession(id, this.#sessionId);
  }

  #planSoon(): void {
    if (this.#planning) return;
    this.#planning = true;
    queueMicrotask(() => this.#file.worker.sessions.has(this.#sessionId) && this.#plan());
  }

  #plan(): void {
    const { timeline, worker, id, width, height } = this.#file;
    const [latest, backwards] = [this.#latest, this.#backwards];
    const room = clamp(Math.floor(memoryFor('frames') / 2 / (1.5 * width * height)), 2, MAX_BEHIND);
    // The latest frame stays, since slow motion may ask for it again.
    const later = span(
      latest,
      backwards ? prefetchStart(timeline.keyFrames, latest, room) : latest,
    );
    const wanted = new Set([...this.#expected, ...later].map((frame) => timeline.pictures[frame]));
    this.#planning = false;
    this.#keepOnly(wanted);

    const pictures = [...wanted].filter((picture) => !this.#decoded.has(picture));
    const added = pictures.filter((picture) => !this.#ordered.has(picture));
    this.#ordered = new Set(pictures);
    if (added.length === 0) return;
    worker.notify.order(id, this.#sessionId, {
      pictures,
      added: added.map((picture) => [picture, backwards]),
      // A hardware decoder that waits for its earlier frames to be closed has not stalled.
      urgent: this.#decoded.size <= 1,
      forwards: !backwards,
      playing: true,
      decoder: 'planar',
    });
  }

  #keepOnly(wanted: Set<number>): void {
    for (const [picture, frame] of this.#decoded) {
      if (wanted.has(picture)) continue;
      this.#decoded.delete(picture);
      if (frame instanceof VideoFrame) frame.close();
    }
  }
}
