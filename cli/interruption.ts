import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../core/errors.js';

/** The exit code of a program that Ctrl-C has ended. */
export const INTERRUPTED = 130;

/** npm forwards Ctrl-C, so one press can arrive twice within this time (https://github.com/npm/cli/issues/5021). */
const REPEAT_MS = 1000;

/** Aborts on Ctrl-C, SIGTERM or SIGHUP. A second signal, after `REPEAT_MS`, ends the process at once. */
export function interruption(): AbortSignal {
  const stop = new AbortController();
  let firstAt = Infinity;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (Date.now() > firstAt + REPEAT_MS) process.exit(128 + constants.signals[signal]);
      firstAt = Math.min(firstAt, Date.now());
      stop.abort(new Error('Stopped.'));
    });
  }
  return stop.signal;
}

/** Runs a command's work. If that fails after Ctrl-C, the command counts as stopped and not as failed. */
export async function interruptible(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const signal = interruption();
  try {
    await work(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    console.error(messageOf(signal.reason));
    process.exitCode = INTERRUPTED;
  }
}

/** Exits once `closing` is done, or with a failure if that takes 5 s longer than `grace` seconds. */
export async function exitAfter(closing: Promise<void>, grace = 0): Promise<never> {
  const closed = await Promise.race([closing.then(() => true), sleep((grace + 5) * 1000, false)]);
  // The process would not end by itself: BullMQ and the S3 client keep retrying a service that is unreachable.
  process.exit(closed ? 0 : 1);
}
