import type { StoredVideo } from '../store/store.js';

/** One request to convert a video. Asking again after a failure is another. */
export type ConversionRequest = Pick<StoredVideo, 'owner' | 'id' | 'queued'>;

/** A process runs one job of each lane at a time, so a long job holds up no short one. */
export const LANES = ['short', 'medium', 'long'] as const;
export type Lane = (typeof LANES)[number];

/**
 * Does a job. Every job starts in the short lane, and may resolve with a longer one to be
 * queued in. If it rejects, it is tried again later.
 */
export type Work = (
  ticket: ConversionRequest,
  stop: AbortSignal,
  onProgress: (part: number) => void,
  lane: Lane,
) => Promise<Lane | undefined>;

/**
 * Hands out jobs. In each lane users take turns, and one user's jobs run oldest first. The store's
 * records say what is to be done, so a queue may forget.
 */
export interface Queue {
  /** Does nothing if the job is waiting or running already. */
  add(ticket: ConversionRequest): Promise<void>;
  /** The job will not start, and is told to stop if it has. */
  cancel(ticket: ConversionRequest): Promise<void>;
  progressOf(ticket: ConversionRequest): Promise<number>;
  /** Does jobs in this process. */
  work(work: Work): void;
  /** Rejects if it cannot be used now. */
  check(): Promise<void>;
  /** Takes no more jobs. Running ones have `grace` seconds, and are then stopped and left for another. */
  close(grace?: number): Promise<void>;
}

export const nameOf = ({ owner, id, queued }: ConversionRequest): string =>
  `${owner}-${id}-${queued}`;

/** How long a job that rejected waits before its next try. */
export const RETRY_MS = 1000;
