import type { FramewellError } from '../../core/errors.js';
import type { Size } from '../../core/size.js';

/** What a `FrameSource` reports to its take. */
export interface SourceListener {
  /** The source has a new frame, made at `time`. It is not called for frames from `poll`. */
  frame(time: number): void;
  ended(error?: FramewellError): void;
}

/** Where a take's frames come from. It keeps the latest frame, since the next may not come for a long time. */
export interface FrameSource {
  readonly size: Size;
  /** How long after it was drawn a frame may still arrive, in seconds. */
  readonly latency: number;
  /** Whether frames arrive even while the page is too busy to draw. */
  readonly independent: boolean;
  start(listener: SourceListener): void;
  /** Checks for a new frame after the host's `capture()`, or after a tick of a hidden page. Returns whether there is one. */
  poll(occasion: 'capture' | 'tick'): boolean;
  /**
   * The caller closes the frame. It is handed over, not kept, because drawing on a canvas whose last frame is still
   * open makes the browser copy the canvas on the host's thread.
   */
  takeLatest(): VideoFrame | undefined;
  close(): void;
}
