import { isSdrBt709 } from '../../colour.js';
import type { PictureTrack } from '../tracks/picture-track.js';
import { copyFrame, isInMemory } from './copy-frame.js';
import { codedFault } from './decode-faults.js';
import { mergeAlpha } from './merge-alpha.js';
import type { FrameOrigin } from './order.js';
import type { DecodedPicture } from './packet-decoder.js';

export interface SessionOutput {
  /** The receiver closes the frame. */
  frame(picture: number, frame: VideoFrame, origin: FrameOrigin): void;
  failure(picture: number, error: unknown): void;
}

/** Takes ownership of a decoded picture, and gives `output` either the decoder's own frame or a copy. */
export function deliver(
  { parts }: PictureTrack,
  { number, picture, copy }: { number: number; picture: DecodedPicture; copy: boolean },
  output: SessionOutput,
): void {
  const { frame, alpha } = picture;
  const onGpu = !isInMemory(frame);
  // A GPU copy is converted to sRGB, so other colour spaces are always copied: cached and fresh frames must match.
  const mustCopy = alpha !== undefined || (onGpu && !isSdrBt709(frame.colorSpace));
  if (!copy && !mustCopy) return output.frame(number, frame, { copied: false, onGpu });
  (alpha ? mergeAlpha(frame, alpha, parts!.alpha.premultiplied) : copyFrame(frame))
    .finally(() => picture.close())
    .then(
      (made) => output.frame(number, made, { copied: true, onGpu }),
      (error: unknown) => output.failure(number, codedFault(error)),
    );
}
