import { FramewellError } from '../../codec/errors.js';
import type { Size } from '../../codec/size.js';
import type { Canvas } from '../render/renderer.js';
import type { Feed, FeedListener } from './feed.js';
import { TrackPictures } from './track-pictures.js';

/** How many of the page's frames a host has to call `capture()` in, before it is done for it. */
const FRAMES_OF_GRACE = 3;
/** The same for a canvas that cannot tell when it is drawn, and would show an old picture first. */
const FRAMES_BEFORE_POLLING = 12;

/** A canvas, which is captured automatically until its host first calls `capture()`. */
export class CanvasFeed implements Feed {
  readonly independent = false;
  readonly #canvas: Canvas;
  #automatic = true;
  #looks = 0;
  #listener?: FeedListener;
  #stream?: { track: MediaStreamTrack; pictures: TrackPictures };
  #latest?: VideoFrame;

  constructor(canvas: Canvas) {
    this.#canvas = canvas;
    if (canvas.width * canvas.height === 0) {
      throw new FramewellError('bad-argument', 'The canvas has no pixels. Give it a size first.');
    }
    snapshotOf(canvas)?.close();
  }

  get size(): Size {
    return { width: this.#canvas.width, height: this.#canvas.height };
  }

  get latency(): number {
    return this.#stream ? 0.1 : 0.03;
  }

  start(listener: FeedListener): void {
    this.#listener = listener;
  }

  look(occasion: 'capture' | 'frame' | 'tick'): boolean {
    if (occasion === 'capture') this.#endAutomatic();
    if (this.#automatic && ++this.#looks === FRAMES_OF_GRACE && 'captureStream' in this.#canvas) {
      void this.#follow(this.#canvas.captureStream().getVideoTracks()[0]);
    }
    // A stream has the pictures of a page that draws, and none of a hidden one.
    const polled = !this.#stream && this.#looks > FRAMES_BEFORE_POLLING;
    const takes = occasion === 'capture' || (this.#automatic && (occasion === 'tick' || polled));
    const frame = takes ? snapshotOf(this.#canvas) : undefined;
    if (frame) this.#keep(frame);
    return frame !== undefined;
  }

  takeLatest(): VideoFrame | undefined {
    const latest = this.#latest;
    this.#latest = undefined;
    return latest ?? snapshotOf(this.#canvas);
  }

  close(): void {
    this.#endAutomatic();
    this.#keep(undefined);
  }

  #endAutomatic(): void {
    this.#automatic = false;
    this.#stream?.pictures.close();
    this.#stream?.track.stop();
    this.#stream = undefined;
  }

  #keep(frame: VideoFrame | undefined): void {
    this.#latest?.close();
    this.#latest = frame;
  }

  async #follow(track: MediaStreamTrack): Promise<void> {
    const pictures = new TrackPictures(track);
    this.#stream = { track, pictures };
    for (let first = true, next; (next = await pictures.next()); first = false) {
      if (!this.#automatic) return next.frame.close();
      this.#keep(next.frame);
      // The first may be older than the take, and a host's own first picture must not come second.
      if (!first) this.#listener?.picture(next.time);
    }
  }
}

/** Costs no readback. Undefined while the canvas has no pixels or no context. */
export function snapshotOf(canvas: Canvas, alpha: AlphaOption = 'discard'): VideoFrame | undefined {
  try {
    return new VideoFrame(canvas, { timestamp: 0, alpha });
  } catch (cause) {
    if ((cause as Error).name !== 'SecurityError') return undefined;
    const message = 'The canvas holds a picture from another origin. Load that with CORS.';
    throw new FramewellError('capture-failed', message, { cause });
  }
}
