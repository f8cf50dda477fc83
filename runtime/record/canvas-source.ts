import { badArgument, FramewellError } from '../../core/errors.js';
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
    if (canvas.width * canvas.height === 0)
      throw badArgument('The canvas has no pixels. Give it a size first.');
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
    const frames = 'captureStream' in canvas ? this.#streamed(canvas) : this.#polled();
    this.#follow(frames, listener).catch((error: FramewellError) => listener.ended(error));
  }

  /** Takes a snapshot. On a tick this is needed because a hidden page's canvas streams no frames. */
  poll(occasion: 'capture' | 'tick'): boolean {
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
   * The stream's first frame may be older than the take, and must not come before the host's first `capture()`. So it
   * is reported only once a second frame shows that the host draws without calling `capture()`.
   */
  async #follow(frames: TimedFrames, listener: SourceListener): Promise<void> {
    let firstAt: number | undefined;
    let count = 0;
    for await (const { frame, time } of frames) {
      if (this.#automatic.signal.aborted) return frame.close();
      if (++count === 2 && this.#latest) listener.frame(firstAt!);
      this.#keep(frame);
      if (count === 1) firstAt = time;
      else listener.frame(time);
    }
  }

  async *#streamed(canvas: HTMLCanvasElement): TimedFrames {
    const [track] = canvas.captureStream().getVideoTracks();
    const frames = new TrackFrames(track);
    this.#automatic.signal.addEventListener('abort', () => {
      frames.close();
      track.stop();
    });
    for (let next; (next = await frames.next());) yield next;
  }

  /** Snapshots each animation frame: an OffscreenCanvas reports no draws, and WebGL's buffer lasts only that long. */
  async *#polled(): TimedFrames {
    while (!this.#automatic.signal.aborted) {
      // Requesting the animation frame from a timer puts this callback after the host's own.
      await sleep(0);
      const time = (await new Promise(requestAnimationFrame)) / 1000;
      const frame = snapshotOf(this.#canvas);
      if (frame) yield { frame, time };
    }
  }
}

type TimedFrames = AsyncGenerator<{ frame: VideoFrame; time: number }>;
