import type { MoviePlan } from 'framewell';
import type { RawFormat } from './formats.js';
import type { Job } from './job.js';

/** Where one output's frames go. */
export interface Target {
  /** Refuses what cannot be written, and changes nothing. Gives the first frame that is needed. */
  check(plan: MoviePlan, raw: RawFormat, job: Job): number;
  start(raw: RawFormat, firstFrame: number): void;
  write(frame: Uint8Array): Promise<void>;
  /** `sound` is a file of interleaved stereo floats at 48 kHz. Gives the path, unless nothing was written. */
  finish(sound: string | undefined, failed: boolean): Promise<string | undefined>;
}
