import { clamp, lastAtMost } from '../../core/numbers.js';
import { TOLERANCE } from '../../core/time.js';
import type { MoviePlan } from './plan.js';
import type { Jitter } from './scene.js';

/** The fraction of the shutter interval that lies before the frame's time. */
const LEAD = { centred: 0.5, opening: 0, closing: 1 };

export interface ShutterInterval {
  /** The frame's own time. If it is just before a cut because of rounding, it is moved onto the cut. */
  time: number;
  /** How many cuts lie at or before it. */
  shot: number;
  from: number;
  to: number;
}

/** When a frame's shutter is open: inside its own shot, and never before time 0. `cuts` ascend. */
export function shutterIntervalOf(
  frame: number,
  plan: Pick<MoviePlan, 'fps' | 'shutter' | 'shutterPhase'>,
  cuts: readonly number[],
): ShutterInterval {
  const { fps, shutter, shutterPhase } = plan;
  const shot = lastAtMost(cuts, frame / fps + TOLERANCE) + 1;
  const [begins, ends] = [Math.max(0, cuts[shot - 1] ?? 0), cuts[shot] ?? Infinity];
  const opens = (frame - shutter * LEAD[shutterPhase]) / fps;
  const [from, to] = [opens, opens + shutter / fps].map((time) => clamp(time, begins, ends));
  return { time: Math.max(frame / fps, begins), shot, from, to };
}

/** The time of a sample: the middle of one of `samples` equal parts of the interval. */
export function timeIn({ from, to }: ShutterInterval, sample: number, samples: number): number {
  return from + ((to - from) * (sample + 0.5)) / samples;
}

/** A Halton sequence, centred so that the image does not shift. All frames share it, or still objects would shimmer. */
export function jittersFor(samples: number): Jitter[] {
  const [xs, ys] = [2, 3].map((base) => {
    const values = Array.from({ length: samples }, (_, index) => radicalInverse(index, base));
    const mean = values.reduce((sum, value) => sum + value) / samples;
    return values.map((value) => clamp(value - mean, -0.5, 0.5));
  });
  return xs.map((x, i) =>
    Object.freeze(Object.assign([x, ys[i]] as [number, number], { x, y: ys[i] })),
  );
}

function radicalInverse(index: number, base: number): number {
  return index === 0 ? 0 : ((index % base) + radicalInverse(Math.floor(index / base), base)) / base;
}
