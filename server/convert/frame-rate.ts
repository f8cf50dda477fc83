/** Frames per second, as a fraction. */
export type Rate = readonly [frames: number, seconds: number];

export const perSecond = ([frames, seconds]: Rate): number => frames / seconds;

const USUAL: Rate[] = [
  ...[10, 12, 15, 20, 24, 25, 30, 48, 50, 60, 90, 100, 120].map((fps): Rate => [fps, 1]),
  ...[24, 30, 60, 120].map((fps): Rate => [fps * 1000, 1001]),
];
const [SLOWEST, FASTEST] = [0.5, 120];
/** Many containers round their times to milliseconds. */
const ROUNDING = 0.0015;

/**
 * Chooses a constant frame rate for frames that start at the ascending `times`. A source with a steady rate keeps it,
 * and any other gets the nearest common rate. `tick` is the resolution of the source's clock.
 */
export function chooseRate(
  times: number[],
  declared: Rate,
  tick: number,
): { rate: Rate; steady: boolean } {
  const gaps = times
    .slice(1)
    .map((time, i) => time - times[i])
    .filter((gap) => gap > 0)
    .sort((a, b) => a - b);
  const sane = (rate: Rate): boolean => perSecond(rate) >= SLOWEST && perSecond(rate) <= FASTEST;
  if (gaps.length === 0) return { rate: sane(declared) ? declared : [30, 1], steady: true };

  const slack = Math.min(Math.max(ROUNDING, tick), gaps[0] / 4);
  const fits = (rate: Rate): boolean =>
    times.every((time, n) => Math.abs(time - times[0] - n / perSecond(rate)) <= slack);
  const mean = (times.length - 1) / (times.at(-1)! - times[0]);
  const measured = [1, 10, 1000, 100_000].map((seconds): Rate => [
    Math.round(mean * seconds),
    seconds,
  ]);
  const usual = nearestUsual(mean);
  // A declared rate that is very close to a common rate is that rate, rounded by the container.
  const rounded = Math.abs(perSecond(declared) / perSecond(usual) - 1) < 0.0002;
  const own = [...(rounded ? [] : [declared]), usual, declared, ...measured].find(
    (rate) => sane(rate) && fits(rate),
  );
  if (own) return { rate: own, steady: true };

  // Go by the shorter frame intervals, so that a screen capture which mostly stands still keeps its motion.
  const quick = Math.min(gaps[gaps.length >> 2], quickestSustained(times));
  const typical = gaps.filter((gap) => gap > quick / 2 && gap < quick * 1.9);
  return {
    rate: nearestUsual(typical.length / typical.reduce((sum, gap) => sum + gap)),
    steady: false,
  };
}

/** The shortest frame interval that holds for six frames in a row. Bursts above 250 fps are ignored as glitches. */
function quickestSustained(times: number[]): number {
  const RUN = 6;
  let quickest = Infinity;
  for (let end = RUN; end < times.length; end++) {
    let longest = 0;
    for (let n = end - RUN; n < end; n++) longest = Math.max(longest, times[n + 1] - times[n]);
    if (longest > 1 / 250) quickest = Math.min(quickest, longest);
  }
  return quickest;
}

function nearestUsual(fps: number): Rate {
  const distance = (rate: Rate): number => Math.abs(Math.log(perSecond(rate) / fps));
  return USUAL.reduce((best, rate) => (distance(rate) < distance(best) ? rate : best));
}
