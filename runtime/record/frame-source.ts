import type { FramewellError } from '../../core/errors.js';
import type { Size } from '../../core/size.js';

/** What a feed tells its take. */
export interface SourceListener {
  /** A picture that was made at `time` has come by itself. */
  picture(time: number): void;
  ended(error?: FramewellError): void;
}

/** Where a take's pictures come from. It keeps the latest, which may be the last for a long time. */
export interface FrameSource {
  readonly size: Size;
  /** How long after it was drawn a picture may still arrive, in seconds. */
  readonly latency: number;
  /** Whether pictures come even while the page is too busy to draw. */
  readonly independent: boolean;
  start(listener: SourceListener): void;
  /** The host says that it has drawn, or a hidden page may have. Returns whether that gave a picture. */
  poll(occasion: 'capture' | 'beat'): boolean;
  /**
   * Hands the latest picture over, and the caller closes it. A canvas that is drawn on while its last
   * picture is still held has to copy itself first, on the host's thread.
   */
  takeLatest(): VideoFrame | undefined;
  close(): void;
}
