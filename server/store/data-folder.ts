import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { FramewellError } from '../../codec/errors.js';

const VERSION = 1;
/** Named so that nobody else's files are ever found in it. */
export const SCRATCH = 'framewell-scratch';

const heldHere = new Set<string>();

/**
 * Takes a data folder for this process, and clears what a killed one left half-written.
 * Returns the function that gives it back.
 */
export function claimDataFolder(folder: string): () => void {
  const [lock, marker, scratch] = ['framewell.pid', 'framewell.json', SCRATCH].map((name) =>
    join(folder, name),
  );
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  const stated = existsSync(marker) && readFileSync(marker, 'utf8');
  const { version } = stated ? (JSON.parse(stated) as { version: number }) : { version: VERSION };
  if (version !== VERSION) {
    throw new FramewellError(
      'data-folder',
      `${folder} was written by a newer framewell. Upgrade to open it.`,
    );
  }
  const holder = existsSync(lock) ? Number(readFileSync(lock, 'utf8')) : 0;
  if (heldHere.has(folder) || (holder !== process.pid && isRunning(holder))) {
    const message = `${folder} is in use by process ${holder}. If that is no framewell server, delete ${lock}.`;
    throw new FramewellError('data-folder', message);
  }
  writeFileSync(lock, String(process.pid));
  heldHere.add(folder);
  if (!stated) writeFileSync(marker, JSON.stringify({ version }), { flush: true });

  mkdirSync(scratch, { recursive: true });
  for (const name of readdirSync(scratch))
    rmSync(join(scratch, name), { recursive: true, force: true });
  return () => {
    if (heldHere.delete(folder)) rmSync(lock, { force: true });
  };
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
