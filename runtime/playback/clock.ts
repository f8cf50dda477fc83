import { backgroundSleep } from '../../codec/workers/worker-handle.js';

/** The time that players move by. */
export interface Clock {
  /** In seconds, from any origin. It never goes back. */
  now(): number;
  /** Calls `action` once, after `seconds`. Returns a function that cancels the call. */
  after(seconds: number, action: () => void): () => void;
}

/** Real time. Its timers keep time in a hidden tab too. */
export const pageClock: Clock = {
  now: () => performance.now() / 1000,
  after(seconds, action) {
    if (!globalThis.document?.hidden) {
      const timer = setTimeout(action, seconds * 1000);
      return () => clearTimeout(timer);
    }
    let cancelled = false;
    void backgroundSleep(seconds * 1000).then(() => cancelled || action());
    return () => void (cancelled = true);
  },
};

/** `next`, shifted so that it goes on from where `previous` stands now. */
export function continuing(previous: Clock, next: Clock): Clock {
  const offset = previous.now() - next.now();
  return { now: () => next.now() + offset, after: (...timer) => next.after(...timer) };
}
