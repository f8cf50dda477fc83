import { sameSize } from '../../../core/size.js';
import { sizeOf } from '../../frame-size.js';
import { straightenAlpha } from './alpha-edges.js';
import { appearanceOf, withBuffer } from './copy-frame.js';
import { damaged } from './decode-faults.js';

/** A new frame with the planes of `colour`, and the luma of `alpha` as its alpha. The caller closes all three. */
export async function mergeAlpha(
  colour: VideoFrame,
  alpha: VideoFrame,
  premultiplied: boolean,
): Promise<VideoFrame> {
  const { width, height } = colour.visibleRect!;
  const depthOf = (frame: VideoFrame): string | undefined => frame.format?.slice(4);
  if (!sameSize({ width, height }, alpha.visibleRect!) || depthOf(colour) !== depthOf(alpha))
    throw damaged('its alpha does not fit its picture');

  const alphaAt = colour.allocationSize();
  return withBuffer(alphaAt + alpha.allocationSize(), async (buffer) => {
    // The alpha frame's chroma planes land after the four planes that are used, and are ignored.
    await Promise.all([colour.copyTo(buffer), alpha.copyTo(new Uint8Array(buffer, alphaAt))]);
    if (colour.format === 'I420') straightenAlpha(buffer, { width, height }, premultiplied);
    return new VideoFrame(buffer, {
      format: colour.format!.replace(/^..../, '$&A') as VideoPixelFormat,
      codedWidth: width,
      codedHeight: height,
      ...appearanceOf(colour, sizeOf(colour)),
    });
  });
}
