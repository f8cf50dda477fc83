// The clock of a free player, as a value that pure functions change.

import { clamp } from '../../core/numbers.js';
import type { ClipRange } from './clip-range.js';

export type ClockState =
  /** It is to run, and is held until the frame is there, a player is active and the mode allows it. */
  | 'waiting'
  | 'running'
  | 'paused'
  /** It has reached the end of a clip that does not loop. */
  | 'ended'
  | 'paused-at-end';

export interface FreeClock {
  readonly state: ClockState;
  /** Seconds into the clip. */
  readonly time: number;
  readonly rate: number;
  /** Laps since the last pause, seek or change of rate. Negative when going backwards. */
  readonly laps: number;
  /** While running: the `now` that `time` belongs to. */
  readonly at: number;
}

type Extent = Pick<ClipRange, 'duration' | 'loop'>;

export const NEW_CLOCK: FreeClock = { state: 'waiting', time: 0, rate: 1, laps: 0, at: 0 };

export const isPaused = ({ state }: FreeClock): boolean =>
  state === 'paused' || state === 'paused-at-end';

export const hasEnded = ({ state }: FreeClock): boolean =>
  state === 'ended' || state === 'paused-at-end';

export const start = (clock: FreeClock, now: number): FreeClock =>
  clock.state === 'waiting' ? { ...clock, state: 'running', at: now } : clock;

export const hold = (clock: FreeClock): FreeClock =>
  clock.state === 'running' ? { ...clock, state: 'waiting' } : clock;

/** Moves a running clock on to `now`. It wraps at either end of a clip that loops, and otherwise stops there. */
export function advance(clock: FreeClock, now: number, { duration, loop }: Extent): FreeClock {
  if (clock.state !== 'running') return clock;
  const time = clock.time + (now - clock.at) * clock.rate;
  const laps = Math.floor(time / duration);
  return laps !== 0 && !loop
    ? { ...clock, state: 'ended', time: clamp(time, 0, duration) }
    : { ...clock, time: time - laps * duration, laps: clock.laps + laps, at: now };
}

export const pause = (clock: FreeClock): FreeClock => ({
  ...clock,
  state: hasEnded(clock) ? 'paused-at-end' : 'paused',
  laps: 0,
});

export const withRate = (clock: FreeClock, rate: number): FreeClock => ({
  ...clock,
  rate,
  laps: 0,
});

/** Takes back a pause or an end, and leaves the time as it is. */
export const resume = (clock: FreeClock): FreeClock =>
  clock.state === 'running' ? clock : { ...clock, state: 'waiting' };

/** A paused clock stays paused, and any other waits for the new frame. */
export function seek(clock: FreeClock, seconds: number, { duration, loop }: Extent): FreeClock {
  const wraps = loop && seconds >= duration && seconds < Infinity;
  const time = wraps ? seconds % duration : clamp(seconds, 0, duration);
  return { ...clock, state: isPaused(clock) ? 'paused' : 'waiting', time, laps: 0 };
}

/** Goes to where play begins: the first frame, or the last one at a negative rate. */
export const restart = (clock: FreeClock, clip: Extent): FreeClock =>
  resume(seek(clock, clock.rate < 0 ? clip.duration - 0.001 : 0, clip));

/** The time without its wraps, so that audio and prefetching run on across a loop's end. */
export function unwrappedTime({ time, rate, laps }: FreeClock, { duration, loop }: Extent): number {
  // Going backwards there must be a lap before this one, to prefetch from.
  return loop ? time + (rate < 0 ? 1 : Math.max(0, laps)) * duration : time;
}
