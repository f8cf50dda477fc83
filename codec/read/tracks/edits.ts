import { lastAtMost } from '../../../core/numbers.js';
import { checkSampleCount } from './faults.js';

/** Plays the track from `from` up to `to`, starting at `at` on the file's clock. In track ticks. */
export interface Edit {
  at: number;
  from: number;
  to: number;
}

export interface EditList {
  edits: Edit[];
  /** An edit's length is rounded to the file's coarser timescale, so its end is precise to this many track ticks. */
  precision: number;
}

/** The frames that a player shows. */
export interface ShownFrames {
  /** The picture that each frame shows. */
  pictures: Uint32Array;
  /** When each frame starts, in ticks from the first. One more entry holds the end. */
  starts: Float64Array;
  /** When the first frame starts on the file's clock, in ticks. */
  origin: number;
}

export const WHOLE_TRACK: Edit = { at: 0, from: 0, to: Infinity };

/**
 * Applies an edit list to pictures that start at the ascending `times`. Pictures before `first` cannot be decoded and
 * are left out. As in ffmpeg and Chrome, an edit shows the pictures that start inside it.
 */
export function applyEdits(
  times: Float64Array,
  trackEnd: number,
  first: number,
  { edits, precision }: EditList,
): ShownFrames {
  const firstFrom = (time: number): number => Math.max(first, lastAtMost(times, time - 1) + 1);
  const cuts = edits
    .map((edit) => {
      // Without an edit list, pictures before time 0 are shown like any other.
      const from = edit.from === 0 && edit.to === Infinity ? first : firstFrom(edit.from);
      const to = firstFrom(edit.to);
      const insideOnePicture = from === to && from > first && edit.from < trackEnd;
      return { edit, from: insideOnePicture ? from - 1 : from, to, insideOnePicture };
    })
    .filter(({ edit, from, to }) => from < to && edit.from < edit.to);
  if (cuts.length === 0) {
    return applyEdits(times, trackEnd, first, { edits: [WHOLE_TRACK], precision });
  }

  const most = cuts.reduce((sum, { from, to }) => sum + to - from, 0);
  checkSampleCount(most);
  const pictures = new Uint32Array(most);
  const starts = new Float64Array(most + 1);
  let count = 0;
  let end = 0;
  for (const { edit, from, to, insideOnePicture } of cuts) {
    for (let picture = from; picture < to; picture++) {
      const start = insideOnePicture ? edit.at : edit.at + times[picture] - edit.from;
      // Of two pictures with one time, the first is never on screen.
      if (count > 0 && start <= starts[count - 1]) count--;
      pictures[count] = picture;
      starts[count++] = start;
    }
    const ownEnd = times[to] ?? trackEnd;
    end = edit.at - edit.from + (ownEnd - edit.to < precision ? ownEnd : edit.to);
  }
  starts[count] = end;

  const origin = starts[0];
  return {
    pictures: pictures.slice(0, count),
    starts: starts.subarray(0, count + 1).map((start) => start - origin),
    origin,
  };
}
