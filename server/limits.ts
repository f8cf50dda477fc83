import { badArgument } from '../core/errors.js';

/** The limits that a server and its workers enforce. */
export interface Limits {
  /** The largest upload, in bytes. Default: `2 * 2 ** 30` (2 GB). */
  bytes: number;
  /** The most pixels that one frame of an uploaded video may have. Default: `8192 * 4608`. */
  pixels: number;
  /** The longest video, in seconds. Default: `14400` (4 hours). */
  seconds: number;
  /** How many seconds one conversion may take before it fails. Default: `28800` (8 hours). */
  jobSeconds: number;
  /** The most bytes that one user's uploads and converted files may take. Default: `100 * 2 ** 30` (100 GB). */
  userBytes: number;
  /** How many seconds after its start a resumable upload expires. Default: `86400` (a day). */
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
      throw badArgument(`The limit "${name}" must be above 0, and one of ${known}.`);
    }
    limits[name as keyof Limits] = value;
  }
  return limits;
}

export function bytesText(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['bytes', 'kB', 'MB', 'GB'][power]}`;
}
