import { formatTime } from '../foundation/time-text.js';

export interface RulerTick {
  time: number;
  /** Only the major ticks have one. */
  label?: string;
}

/** Pairs of the seconds between labels and the number of subdivisions between them. */
// prettier-ignore
const STEPS = [
  [0.01, 2], [0.02, 2], [0.05, 5], [0.1, 5], [0.2, 4], [0.5, 5], [1, 5], [2, 4], [5, 5], [10, 5],
  [15, 3], [30, 6], [60, 6], [120, 4], [300, 5], [600, 5], [1800, 6], [3600, 6], [18_000, 5],
];
const LABEL_PIXELS = 72;

/** The ruler's marks for the times from `start` to `end`, shown across `width` pixels. */
export function ticksFor(
  start: number,
  end: number,
  width: number,
  inSeconds: (text: string) => string,
): RulerTick[] {
  if (!(width > 0 && end > start)) return [];
  const shortest = ((end - start) * LABEL_PIXELS) / width;
  const [step, parts] = STEPS.find(([seconds]) => seconds >= shortest) ?? [shortest, 1];
  const decimals = step >= 1 ? 0 : step >= 0.1 ? 1 : 2;
  const label = (time: number): string =>
    end < 60 ? inSeconds(time.toFixed(decimals)) : formatTime(time, decimals);

  const ticks = [];
  for (let n = Math.floor(start / step) * parts; (n * step) / parts <= end; n++) {
    const time = (n * step) / parts;
    ticks.push({ time, label: n % parts === 0 ? label(time) : undefined });
  }
  return ticks;
}
