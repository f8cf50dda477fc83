import { badArgument } from '../core/errors.js';

export interface Settings {
  /** How many bytes all open videos together may hold in memory. Default: `256e6` (256 MB). */
  memory: number;
  /** How many video decoders may exist at once. Default: `12`. */
  decoders: number;
  /**
   * Where the page serves `framewell/decode-worker.js`, if its Content-Security-Policy forbids
   * workers from a Blob. Read when the first video opens.
   */
  workerUrl?: string | URL;
  /** Like `workerUrl`, for `framewell/write-worker.js`. Read when a take or a movie starts. */
  writerUrl?: string | URL;
  /** Like `workerUrl`, for `framewell/matroska-worker.js`. Read when a WebM or Matroska file opens. */
  matroskaUrl?: string | URL;
}

export const settings: Settings = { memory: 256e6, decoders: 12 };

/** Called after each change. */
export const settingsListeners = new Set<() => void>();

/** Changes settings that hold for the whole page. Those left out stay as they are. */
export function configure(changes: Partial<Settings>): void {
  const { memory = settings.memory, decoders = settings.decoders } = changes;
  if (!Number.isFinite(memory) || memory < 0)
    throw badArgument(`memory must be a number of bytes, not ${memory}.`);
  if (!Number.isInteger(decoders) || decoders < 1)
    throw badArgument(`decoders must be 1 or more, not ${decoders}.`);
  Object.assign(settings, changes, { memory, decoders });
  for (const listener of settingsListeners) listener();
}

/**
 * The bytes of the memory budget that go to compressed data in the worker, or to frames on the page. The remaining
 * eighth covers frames in transit, and closed frames that Chrome keeps for reuse.
 */
export function memoryFor(part: 'compressed' | 'frames'): number {
  return settings.memory * (part === 'compressed' ? 1 / 16 : 13 / 16);
}
