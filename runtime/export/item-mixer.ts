import type { Pcm } from '../../codec/read/tracks/pcm.js';
import { SincInterpolator } from '../../codec/write/audio/sinc.js';
import { mixDown, SAMPLE_RATE, type Stereo } from '../../codec/write/audio/stereo.js';
import { timeOnCurve } from '../asset/curve.js';
import type { MediaRange } from '../playback/clip-range.js';
import { isAudibleRate } from '../playback/rate-estimator.js';
import { volumeAt } from '../sequence/levels.js';
import type { ScheduledItem } from '../sequence/schedule.js';

/** An item's audio, and whether each of its ends is a cut in it. */
export interface MixedItem {
  scheduled: ScheduledItem;
  /** The part of the file that the item's times count in. */
  clip: MediaRange;
  cutAtStart: boolean;
  cutAtEnd: boolean;
  read(start: number, end: number): Promise<Pcm>;
}

/** A point of an item, between two of which time and gain move in straight lines. */
interface Knot {
  /** The export's sample. */
  sample: number;
  /** Seconds into the file. */
  time: number;
  gain: number;
}

/** Knots are about this many samples apart. The gain is 0 at a cut, so that makes its fade 1.3 ms long. */
const STEP = 64;
const HALF_STEP = STEP / 2 / SAMPLE_RATE;
/** Audio is read from and to multiples of this many seconds, which fall on whole samples at the usual rates. */
const GRID = 0.04;

/** Adds an item's audio to `output`, which starts at the export's sample `first`. */
export async function mixItem(item: MixedItem, output: Stereo, first: number): Promise<void> {
  // A curve may jump about in its file, so each run of knots that is heard is read by itself.
  const knots = knotsOf(item, first, first + output[0].length);
  for (let from = 0, to = 0; to < knots.length; to++) {
    if (to + 1 < knots.length && knots[to].gain + knots[to + 1].gain > 0) continue;
    if (to > from) await mixRun(item, knots.slice(from, to + 1), output, first);
    from = to + 1;
  }
}

async function mixRun(
  item: MixedItem,
  knots: Knot[],
  output: Stereo,
  first: number,
): Promise<void> {
  const start = (Math.floor(knots[0].time / GRID) - 1) * GRID;
  const { sampleRate, channels } = await item.read(
    start,
    (Math.ceil(knots.at(-1)!.time / GRID) + 1) * GRID,
  );
  if (channels.length === 0) return;
  const input = mixDown(channels);
  const sinc = new SincInterpolator((1.1 * sampleRate) / SAMPLE_RATE);
  for (const [i, to] of knots.slice(1).entries()) {
    const from = knots[i];

    const count = to.sample - from.sample;
    const line = {
      position: (from.time - start) * sampleRate,
      step: ((to.time - from.time) * sampleRate) / count,
      gain: from.gain,
      slope: (to.gain - from.gain) / count,
    };
    addLine(input, line, sinc, output, from.sample - first, count);
  }
}

function addLine(
  input: Stereo,
  { position, step, gain, slope }: Record<'position' | 'step' | 'gain' | 'slope', number>,
  sinc: SincInterpolator,
  output: Stereo,
  at: number,
  count: number,
): void {
  const [from, to] = [Math.max(0, -at), Math.min(count, output[0].length - at)];
  if (Math.abs(step - 1) > 1e-6) {
    for (let n = from; n < to; n++)
      sinc.add(input, position + n * step, gain + n * slope, output, at + n);
    return;
  }
  // At its own rate audio is copied from the nearest sample. The bias makes a tie round the same way throughout.
  const offset = Math.round(position + 1e-3);
  for (const side of [0, 1]) {
    const [source, target] = [input[side], output[side]];
    for (let n = from; n < to; n++) target[at + n] += source[offset + n] * (gain + n * slope);
  }
}

/** The knots that cover the export's samples from `from` up to `to`. They do not depend on how the export is divided. */
function knotsOf(
  { scheduled, clip, cutAtStart, cutAtEnd }: MixedItem,
  from: number,
  to: number,
): Knot[] {
  const [start, end] = [scheduled.start, scheduled.end].map((time) =>
    Math.round(time * SAMPLE_RATE),
  );
  const steps = Math.ceil((end - start) / STEP);
  const sampleOf = (n: number): number => start + Math.round(((end - start) * n) / steps);
  const secondsOf = (n: number): number =>
    scheduled.start + ((scheduled.end - scheduled.start) * n) / steps;
  const timeOf = (n: number): number => {
    const into = (sampleOf(n) - start) / SAMPLE_RATE;
    return timeOnCurve(scheduled.curve, into);
  };
  const isAudible = (n: number): boolean => {
    if (n < 0 || n >= steps) return n < 0 ? !cutAtStart : !cutAtEnd;
    const [before, after] = [timeOf(n), timeOf(n + 1)];
    const isInside = before > -HALF_STEP && after < clip.duration + HALF_STEP;
    return (
      isInside && isAudibleRate(((after - before) * SAMPLE_RATE) / (sampleOf(n + 1) - sampleOf(n)))
    );
  };

  const indexOf = (sample: number): number => ((sample - start) * steps) / (end - start);
  const [first, last] = [
    Math.max(0, Math.floor(indexOf(from)) - 1),
    Math.min(steps, Math.ceil(indexOf(to)) + 1),
  ];
  const knots = [];
  for (let n = first, before = isAudible(n - 1); n <= last; n++) {
    const after = isAudible(n);
    knots.push({
      sample: sampleOf(n),
      time: clip.start + timeOf(n),
      gain: before && after ? volumeAt(scheduled, secondsOf(n)) : 0,
    });
    before = after;
  }
  return knots;
}
