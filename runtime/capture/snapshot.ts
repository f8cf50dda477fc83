import { FramewellError } from '../../core/errors.js';
import type { Canvas } from '../render/renderer.js';

/** The canvas's image, with no readback. Undefined while it has no pixels or no context. The caller closes the frame. */
export function snapshotOf(canvas: Canvas): VideoFrame | undefined {
  try {
    return new VideoFrame(canvas, { timestamp: 0, alpha: 'discard' });
  } catch (cause) {
    if ((cause as Error).name !== 'SecurityError') return undefined;
    const message = 'The canvas holds a picture from another origin. Load that with CORS.';
    throw new FramewellError('capture-failed', message, { cause });
  }
}
