import type { MoviePlan } from 'framewell';
import type { RawFormat } from './formats.js';
import type { Job } from './job.js';

/** Where one output's frames go. */
export interface Target {
  /** Throws if the output cannot be written, and changes nothing. Returns the first frame that it needs. */
  check(plan: MoviePlan, raw: RawFormat, job: Job): number;
  start(raw: RawFormat, firstFrame: number): void;
  write(frame: Uint8Array): Promise<void>;
  /** The audio file holds interleaved stereo floats at 48 kHz. Resolves with the output's path, if anything was written. */
  finish(audioPath: string | undefined, failed: boolean): Promise<string | undefined>;
}
