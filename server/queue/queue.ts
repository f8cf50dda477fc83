import type { StoredVideo } from '../store/store.js';

/** One request to convert a video. Asking again after a failure makes a new request, with a new `queued` time. */
export type ConversionRequest = Pick<StoredVideo, 'owner' | 'id' | 'queued'>;

/** A process runs one job of each lane at a time, so a long job holds up no short one. */
export const LANES = ['short', 'medium', 'long'] as const;
export type Lane = (typeof LANES)[number];

/**
 * Runs a job. Every job starts in the short lane, and may resolve with a longer lane to be moved to. A job that rejects
 * is retried later.
 */
export type Work = (
  request: ConversionRequest,
  stop: AbortSignal,
  onProgress: (part: number) => void,
  lane: Lane,
) => Promise<Lane | undefined>;

/**
 * Hands out jobs. In each lane users take turns, and one user's jobs run oldest first. A queue may lose its jobs,
 * because it can be filled again from the store's records.
 */
export interface Queue {
  /** Does nothing if the job is waiting or running already. */
  add(request: ConversionRequest): Promise<void>;
  /** Removes a waiting job, or tells a running job to stop. */
  cancel(request: ConversionRequest): Promise<void>;
  progressOf(request: ConversionRequest): Promise<number>;
  /** Starts running jobs in this process. */
  work(work: Work): void;
  /** Rejects if the queue cannot be used now. */
  check(): Promise<void>;
  /** Takes no more jobs. Running jobs get `grace` seconds, and are then stopped and left for another process. */
  close(grace?: number): Promise<void>;
}

export const nameOf = ({ owner, id, queued }: ConversionRequest): string =>
  `${owner}-${id}-${queued}`;

/** How long a job that rejected waits before its next try. */
export const RETRY_MS = 1000;
