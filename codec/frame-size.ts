import type { Size } from '../core/size.js';

/** The size that a picture is shown at. */
export function sizeOf(source: VideoFrame | HTMLImageElement | Size): Size {
  if ('displayWidth' in source) return { width: source.displayWidth, height: source.displayHeight };
  if ('naturalWidth' in source) return { width: source.naturalWidth, height: source.naturalHeight };
  return { width: source.width, height: source.height };
}
