import { FramewellError, messageOf } from '../../../core/errors.js';
import { CONVERT } from '../tracks/faults.js';

/** Whether a decoder rejected the data, as opposed to failing for a reason of its own. */
export const isRejection = (error: unknown): boolean =>
  error instanceof DOMException && /^(Encoding|Data)Error$/.test(error.name);

export function damaged(detail: string): FramewellError {
  return new FramewellError(
    'damaged',
    `This part of the video is damaged (${detail}). Frames from the next keyframe on may be fine.`,
  );
}

/** The file's timestamps do not give the order of its B-frames. Retrying cannot help. */
export class UnorderedError extends FramewellError {
  constructor() {
    super(
      'damaged',
      `The file has B-frames, but no times that say in which order to show them. ${CONVERT}`,
    );
  }
}

export function decoderFailed(cause: unknown): FramewellError {
  return new FramewellError(
    'decoder-failed',
    `The browser's video decoder failed (${messageOf(cause)}). Close other videos and try again.`,
  );
}

/** Turns any decoding error into the FramewellError that a reader gets. */
export function codedFault(error: unknown): FramewellError {
  if (error instanceof FramewellError) return error;
  return isRejection(error) ? damaged(messageOf(error)) : decoderFailed(error);
}
