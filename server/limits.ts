import { FramewellError } from '../core/errors.js';

export interface Limits {
  /** Of one upload. */
  bytes: number;
  /** Of one picture of the source. */
  pixels: number;
  /** A video's length. */
  seconds: number;
  /** How long one conversion may take. */
  jobSeconds: number;
  /** Of all that one user has stored. */
  userBytes: number;
  /** How long after its start a resumable upload expires. */
  uploadSeconds: number;
}

const GB = 2 ** 30;

const DEFAULT_LIMITS: Limits = {
  bytes: 2 * GB,
  pixels: 8192 * 4608,
  seconds: 4 * 3600,
  jobSeconds: 8 * 3600,
  userBytes: 100 * GB,
  uploadSeconds: 24 * 3600,
};

export function limitsWith(changes: Partial<Limits> = {}): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, value] of Object.entries<number | undefined>(changes)) {
    if (value === undefined) continue;
    if (!(name in limits) || !(value > 0)) {
      const known = Object.keys(limits).join(', ');
      throw new FramewellError(
        'bad-argument',
        `The limit "${name}" must be above 0, and one of ${known}.`,
      );
    }
    limits[name as keyof Limits] = value;
  }
  return limits;
}

export function bytesText(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['bytes', 'kB', 'MB', 'GB'][power]}`;
}
