import type { PictureTrack } from '../tracks/picture-track.js';

type SampleOrder = Pick<PictureTrack, 'count' | 'sync' | 'description' | 'sampleOf' | 'pictureOf'>;

/** A decoder's progress since it last started on a keyframe. */
export interface DecoderPosition {
  readonly start: number;
  /** The first picture that can be decoded. Earlier ones need samples from before `start`. */
  readonly firstPicture: number;
  /** The sample to feed next. */
  readonly next: number;
  /** Pictures that have been fed to the decoder and not yet output. */
  readonly pending: ReadonlySet<number>;
  /** A flush outputs all pictures, and a keyframe must follow: https://github.com/w3c/webcodecs/issues/220 */
  readonly flushed: boolean;
}

/** How to get out the pictures that a decoder holds until it is fed more: https://github.com/w3c/webcodecs/issues/528 */
export type Drain =
  /** Later pictures will be wanted: feed further samples, so that the decoder keeps its position. */
  | 'push'
  /** The next order is unknown: flush, which is quickest, unless decoding back to this position would be costly. */
  | 'either'
  /** Later samples may be damaged: flush, and feed none of them. */
  | 'flush';

export type DecodeStep =
  /** Drop what the decoder holds, and start on a keyframe. */
  | { do: 'start'; sample: number }
  /** Feed a keyframe from elsewhere without a reset, which also pushes out the pending pictures. */
  | { do: 'seek'; sample: number }
  /** Feed the next sample, which a wanted picture needs. */
  | { do: 'feed' }
  /** Feed the next sample only to make the decoder output a picture that it is holding back. */
  | { do: 'push' }
  | { do: 'flush' }
  | { do: 'wait' }
  | { do: 'give-up'; picture: number };

/** Decoding this many needless samples costs about as much as emptying and restarting a decoder. */
const RESTART_COST = 4;
const MAX_SAMPLES_TO_REDO = 30;

/** The keyframe's sample at which decoding must start for a picture, or -1 if none has its description. */
function startFor(track: SampleOrder, picture: number): number {
  const { sync, description, sampleOf, pictureOf } = track;
  const sample = sampleOf[picture];
  const keyframeFrom = (from: number): number => {
    for (let n = from; description[n] === description[sample]; n--) if (sync[n]) return n;
    return -1;
  };
  const key = keyframeFrom(sample);
  if (key < 0 || pictureOf[key] <= picture) return key;
  // In an open GOP, pictures shown before the keyframe also refer to the previous GOP.
  const previous = keyframeFrom(key - 1);
  return previous < 0 ? key : previous;
}

/** Decides a decoder's next step towards the `wanted` pictures, which are listed the most urgent first. */
export function nextStep(
  track: SampleOrder,
  position: DecoderPosition | undefined,
  wanted: readonly number[],
  drain: Drain,
  restartsSlowly = false,
): DecodeStep {
  const target = wanted.find((picture) => !position?.pending.has(picture));
  const start = target === undefined ? -1 : startFor(track, target);
  if (target !== undefined) {
    // Only starting on a keyframe reveals that its GOP is open, and so needs a previous GOP that may be missing.
    const lacksReferences = position?.start === start && target < position.firstPicture;
    if (start < 0 || lacksReferences) return { do: 'give-up', picture: target };
  }

  if (position) {
    if (target !== undefined && canFeedTo(track, position, target, start)) return { do: 'feed' };
    const canSeek =
      !position.flushed && track.description[start] === track.description[position.start];
    if (wanted.some((picture) => position.pending.has(picture))) {
      if (position.flushed) return { do: 'wait' };
      if (target === undefined)
        return { do: shouldPush(track, position, drain) ? 'push' : 'flush' };
      return canSeek ? { do: 'seek', sample: start } : { do: 'flush' };
    }
    if (target !== undefined && restartsSlowly && canSeek) return { do: 'seek', sample: start };
  }
  return target === undefined ? { do: 'wait' } : { do: 'start', sample: start };
}

function canFeedTo(
  track: SampleOrder,
  position: DecoderPosition,
  picture: number,
  start: number,
): boolean {
  const sample = track.sampleOf[picture];
  return (
    !position.flushed &&
    sample >= position.next &&
    picture >= position.firstPicture &&
    start - position.next <= RESTART_COST &&
    [position.next, sample].every((n) => track.description[n] === track.description[position.start])
  );
}

function shouldPush(track: SampleOrder, { start, next }: DecoderPosition, drain: Drain): boolean {
  if (next === track.count || track.description[next] !== track.description[start]) return false;
  return drain === 'push' || (drain === 'either' && next - start > MAX_SAMPLES_TO_REDO);
}
