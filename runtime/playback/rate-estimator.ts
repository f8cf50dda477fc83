/** How a player's time is moving. */
export interface Motion {
  /** The time, with the unevenness of the host's steps smoothed out. */
  readonly time: number;
  /** 0 while the time stands still. */
  readonly rate: number;
  readonly audible: boolean;
  /** How much longer this holds if the host sets no new time, in seconds. */
  readonly lasts: number;
}

/** The rate is measured over this many seconds. */
const WINDOW = 0.5;
/** For this long after a start, the rate is assumed and not measured. */
const ASSUMED_FOR = 0.1;
/** A time that has not changed for this long is standing still. */
const STILL = 0.1;
const JUMP_RATE = 4;
/** A quick step that lands this close to where time was heading is a host catching up. */
const CATCH_UP = 0.05;

export const isAudibleRate = (rate: number, slack = 0): boolean =>
  Math.abs(rate - 1) <= 0.1001 + slack;

interface TimeSample {
  now: number;
  time: number;
}

/** Estimates the rate of a time that the host sets step by step. `now` is the clock's time, in seconds. */
export class RateEstimator {
  /** The steps since the last start, at most `WINDOW` back. */
  #steps: TimeSample[] = [];
  #startedAt = 0;
  /** False after a jump out of a scrub, where nothing says that time will run on. */
  #started = false;
  #backwards = false;

  /** A cut: time is expected to run on from here. */
  start(now: number, time: number): void {
    this.#restart({ now, time }, true);
  }

  step(now: number, time: number): void {
    const last = this.#steps.at(-1);
    if (last?.time === time) return;
    if (!last || !Number.isFinite(time - last.time)) return this.#restart({ now, time }, false);

    const waited = now - last.now;
    const moved = time - last.time;
    // After standing still, the step took one draw and not the whole wait.
    const fast =
      Math.abs(moved) > JUMP_RATE * (waited >= STILL ? 1 / 30 : Math.max(waited, 1 / 60));
    const before = fast ? this.motionAt(now) : undefined;
    const proven = before?.audible === true && now - this.#startedAt >= ASSUMED_FOR;
    if (fast && !(proven && Math.abs(time - before.time) <= CATCH_UP)) {
      // After a slow draw, a time that has kept up with the clock has not jumped.
      this.#restart({ now, time }, proven || (waited < WINDOW && isAudibleRate(moved / waited)));
    } else if (waited >= STILL || !this.#started) {
      this.#restart({ now, time }, true);
      this.#backwards = moved < 0;
    } else {
      this.#steps.push({ now, time });
      while (now - this.#steps[0].now > WINDOW) this.#steps.shift();
      this.#backwards = moved < 0;
    }
  }

  /** `stated` is the rate that the host says it is playing at, if it does. */
  motionAt(now: number, stated?: number): Motion {
    const last = this.#steps.at(-1);
    const lasts = last ? last.now + STILL - now : 0;
    if (!last || !this.#started || lasts <= 0) {
      return { time: last?.time ?? 0, rate: 0, audible: false, lasts: 0 };
    }

    const { centre, slope, margin } = fitLine(this.#steps);
    const expected = stated ?? (this.#backwards ? -1 : 1);
    const isAssumed = now - this.#startedAt < ASSUMED_FOR || this.#steps.length < 2;
    // A rate that only differs by noise would make the pitch waver.
    const rate = isAssumed || Math.abs(slope - expected) <= margin + 0.002 ? expected : slope;
    const audible = isAssumed
      ? isAudibleRate(rate)
      : isAudibleRate(slope, Math.min(margin, 0.35) + 0.003);
    const time = centre.time + rate * (now - centre.now);
    return { time, rate, audible: audible && !this.#backwards, lasts };
  }

  #restart(step: TimeSample, started: boolean): void {
    this.#steps = [step];
    this.#startedAt = step.now;
    this.#started = started;
    this.#backwards = false;
  }
}

/** The least-squares line through the steps, and how far its slope may be out. */
function fitLine(steps: TimeSample[]): { centre: TimeSample; slope: number; margin: number } {
  const [first] = steps;
  const count = steps.length;
  let [x, y, xx, xy, yy] = [0, 0, 0, 0, 0];
  for (const step of steps) {
    const across = step.now - first.now;
    const up = step.time - first.time;
    x += across;
    y += up;
    xx += across * across;
    xy += across * up;
    yy += up * up;
  }
  const centre = { now: first.now + x / count, time: first.time + y / count };
  const spread = xx - (x * x) / count;
  if (spread <= 0) return { centre, slope: 1, margin: Infinity };
  const slope = (xy - (x * y) / count) / spread;
  const scatter = Math.max(0, yy - (y * y) / count - slope * slope * spread);
  const standardError = Math.sqrt(scatter / Math.max(1, count - 2) / spread);
  // Few steps can line up by chance.
  return { centre, slope, margin: standardError * (3 + 20 / count) };
}
