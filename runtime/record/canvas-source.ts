import { FramewellError } from '../../core/errors.js';
import type { Size } from '../../core/size.js';
import { sleep } from '../../core/sleep.js';
import { snapshotOf } from '../capture/snapshot.js';
import type { Canvas } from '../render/renderer.js';
import type { FrameSource, SourceListener } from './frame-source.js';
import { TrackFrames } from './track-frames.js';

/** A canvas, which is captured automatically until its host first calls `capture()`. */
export class CanvasSource implements FrameSource {
  readonly independent = false;
  readonly #canvas: Canvas;
  readonly #automatic = new AbortController();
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
    return this.#automatic.signal.aborted ? 0.03 : 0.1;
  }

  start(listener: SourceListener): void {
    const canvas = this.#canvas;
    const pictures = 'captureStream' in canvas ? this.#streamed(canvas) : this.#polled();
    this.#follow(pictures, listener).catch((error: FramewellError) => listener.ended(error));
  }

  /** A hidden page's canvas gives no pictures by itself. */
  poll(occasion: 'capture' | 'beat'): boolean {
    if (occasion === 'capture') this.#automatic.abort();
    else if (this.#automatic.signal.aborted) return false;
    const frame = snapshotOf(this.#canvas);
    if (frame) this.#keep(frame);
    return frame !== undefined;
  }

  takeLatest(): VideoFrame | undefined {
    const latest = this.#latest;
    this.#latest = undefined;
    return latest ?? snapshotOf(this.#canvas);
  }

  close(): void {
    this.#automatic.abort();
    this.#keep(undefined);
  }

  #keep(frame: VideoFrame | undefined): void {
    this.#latest?.close();
    this.#latest = frame;
  }

  /**
   * The first picture may be older than the take, and a host's own first one must not come second.
   * So it counts only once another shows that the host draws without calling `capture()`.
   */
  async #follow(pictures: TimedFrames, listener: SourceListener): Promise<void> {
    let firstAt: number | undefined;
    let count = 0;
    for await (const { frame, time } of pictures) {
      if (this.#automatic.signal.aborted) return frame.close();
      if (++count === 2 && this.#latest) listener.picture(firstAt!);
      this.#keep(frame);
      if (count === 1) firstAt = time;
      else listener.picture(time);
    }
  }

  async *#streamed(canvas: HTMLCanvasElement): TimedFrames {
    const [track] = canvas.captureStream().getVideoTracks();
    const pictures = new TrackFrames(track);
    this.#automatic.signal.addEventListener('abort', () => {
      pictures.close();
      track.stop();
    });
    for (let next; (next = await pictures.next());) yield next;
  }

  /** An OffscreenCanvas cannot tell when it is drawn, and WebGL's picture lasts only for that frame. */
  async *#polled(): TimedFrames {
    while (!this.#automatic.signal.aborted) {
      // Asking between two frames puts this after the host's own callback.
      await sleep(0);
      const time = (await new Promise(requestAnimationFrame)) / 1000;
      const frame = snapshotOf(this.#canvas);
      if (frame) yield { frame, time };
    }
  }
}

type TimedFrames = AsyncGenerator<{ frame: VideoFrame; time: number }>;
