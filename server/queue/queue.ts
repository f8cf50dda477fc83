import type { StoredVideo } from '../store/store.js';

/** One request to convert a video. Asking again after a failure is another. */
export type Ticket = Pick<StoredVideo, 'owner' | 'id' | 'queued'>;

/** Does a job. If it rejects, the job is tried again later. */
export type Work = (
  ticket: Ticket,
  stop: AbortSignal,
  onProgress: (part: number) => void,
) => Promise<void>;

/** Hands out jobs, the oldest first. The store's records say what is to be done, so a queue may forget. */
export interface Queue {
  /** Does nothing if the job is waiting or running already. */
  add(ticket: Ticket): Promise<void>;
  /** The job will not start, and is told to stop if it has. */
  cancel(ticket: Ticket): Promise<void>;
  progressOf(ticket: Ticket): Promise<number>;
  /** Does jobs in this process, one at a time. */
  work(work: Work): void;
  /** Rejects if it cannot be used now. */
  check(): Promise<void>;
  /** Takes no more jobs. The running one has `grace` seconds, and is then stopped and left for another. */
  close(grace?: number): Promise<void>;
}

export const nameOf = ({ owner, id, queued }: Ticket): string => `${owner}-${id}-${queued}`;

/** How long a job that rejected waits before its next try. */
export const RETRY_MS = 1000;
