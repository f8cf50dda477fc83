import type { PictureTrack } from '../tracks/picture-track.js';

type SampleOrder = Pick<PictureTrack, 'count' | 'sync' | 'description' | 'sampleOf' | 'pictureOf'>;

/** A decoder's progress since it last started on a keyframe. */
export interface DecoderPosition {
  readonly start: number;
  /** Pictures before this one need samples from before `start`. */
  readonly firstPicture: number;
  /** The sample to feed next. */
  readonly next: number;
  /** Pictures that went in and have not come out. */
  readonly pending: ReadonlySet<number>;
  /** A flushed decoder gives up all it holds, and then takes only a keyframe. */
  readonly flushed: boolean;
}

/** What a decoder should do about the pictures inside it once nothing else has to go in. */
export type DrainPolicy =
  /** Later pictures will be asked for: push these out with more samples, and stay warm. */
  | 'push'
  /** Nothing is known: flush, which is quickest, unless getting back here would cost much. */
  | 'either'
  /** Later samples may be damaged: touch none. */
  | 'flush';

export type DecodeStep =
  /** Drop what the decoder holds, and start on a keyframe. */
  | { do: 'start'; sample: number }
  /** Go on at a keyframe elsewhere, which also brings out the wanted pictures inside. */
  | { do: 'seek'; sample: number }
  /** Feed the next sample, which a wanted picture needs. */
  | { do: 'feed' }
  /** Feed the next sample only to make the decoder give up a picture that it holds back. */
  | { do: 'push' }
  | { do: 'flush' }
  | { do: 'wait' }
  | { do: 'give-up'; picture: number };

/** Decoding this many needless samples costs about as much as emptying and restarting a decoder. */
const RESTART_COST = 4;
const MAX_SAMPLES_TO_REDO = 30;

/** Where to start decoding for a picture, or -1. */
function startFor({ sync, sampleOf, pictureOf }: SampleOrder, picture: number): number {
  const key = sync.lastIndexOf(1, sampleOf[picture]);
  if (key <= 0 || pictureOf[key] <= picture) return key;
  // In an open group, pictures shown before their keyframe also refer to the group before.
  const previous = sync.lastIndexOf(1, key - 1);
  return previous < 0 ? key : previous;
}

/** Decides a decoder's next move towards the `wanted` pictures, the most urgent first. */
export function nextStep(
  track: SampleOrder,
  position: DecoderPosition | undefined,
  wanted: readonly number[],
  drain: DrainPolicy,
  restartsSlowly = false,
): DecodeStep {
  const target = wanted.find((picture) => !position?.pending.has(picture));
  const start = target === undefined ? -1 : startFor(track, target);
  if (target !== undefined && start < 0) return { do: 'give-up', picture: target };

  if (position) {
    if (target !== undefined && isReachedByFeeding(track, position, target, start))
      return { do: 'feed' };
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

function isReachedByFeeding(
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
    track.description[sample] === track.description[position.start]
  );
}

function shouldPush(
  track: SampleOrder,
  { start, next }: DecoderPosition,
  drain: DrainPolicy,
): boolean {
  if (next === track.count || track.description[next] !== track.description[start]) return false;
  return drain === 'push' || (drain === 'either' && next - start > MAX_SAMPLES_TO_REDO);
}
