import * as fs from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { FramewellError } from '../../codec/errors.js';
import { isDiskFull } from './durable.js';

export const MARKER = { name: 'framewell.json', text: JSON.stringify({ version: 1 }) };

/** A server touches its lock each second. One that has not been touched for 5 s is a killed server's. */
const LOCK_TIMES = {
  update: 1000,
  stale: 5000,
  retries: { retries: 26, factor: 1, minTimeout: 250 },
};

/** The library locks by making a folder, which a full disk refuses. An empty file needs no room. */
const LOCKING_BY_FILE = {
  ...fs,
  mkdir: (path: string, done: fs.NoParamCallback) => fs.writeFile(path, '', { flag: 'wx' }, done),
  rmdir: fs.unlink,
  rmdirSync: fs.unlinkSync,
};

/** Refusing these needs no wait for the lock. */
const heldHere = new Set<string>();

/** `path` names the marker in a message. */
export function checkMarker(text: string, path: string): void {
  let version: unknown;
  try {
    ({ version } = JSON.parse(text) as { version: unknown });
  } catch {
    // It is refused below.
  }
  if (version === 1) return;
  const isNewer = typeof version === 'number' && version > 1;
  throw new FramewellError(
    'data-folder',
    isNewer
      ? `${path} was written by a newer framewell. Upgrade to open it.`
      : `${path} is damaged. It should hold ${MARKER.text}: restore it, or write that into it.`,
  );
}

/** Creates a data folder, or checks its version. */
export function openDataFolder(folder: string): void {
  const marker = join(folder, MARKER.name);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stated = fs.existsSync(marker) && fs.readFileSync(marker, 'utf8');
  if (stated) return checkMarker(stated, marker);
  try {
    fs.writeFileSync(marker, MARKER.text, { flush: true });
  } catch (error) {
    // The next start writes it.
    if (!isDiskFull(error)) throw error;
  }
}

/** Makes this process the folder's one server. Gives the function that lets the folder go. */
export function claimDataFolder(folder: string): Promise<() => Promise<void>> {
  const inUse = new FramewellError(
    'data-folder',
    `${folder} is in use by another framewell server.`,
  );
  if (heldHere.has(folder)) throw inUse;
  heldHere.add(folder);
  // The library would let this signal end the process, where Node only fails the write.
  const ignore = (): void => {};
  process.on('SIGXFSZ', ignore);
  const forget = (): void => void (heldHere.delete(folder), process.off('SIGXFSZ', ignore));

  const lockfilePath = join(folder, 'framewell.lock');
  return lock(folder, { ...LOCK_TIMES, lockfilePath, fs: LOCKING_BY_FILE }).then(
    (release) => {
      let releasing: Promise<void> | undefined;
      return () => (releasing ??= release().finally(forget));
    },
    (error: NodeJS.ErrnoException) => {
      forget();
      throw error.code === 'ELOCKED' ? inUse : error;
    },
  );
}
