import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync, existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FramewellError } from '../../codec/errors.js';

const VERSION = 1;
/** Named so that nobody else's files are ever found in it. */
export const SCRATCH = 'framewell-scratch';

const WORKER = 'ffmpeg.pid';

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
  for (const name of readdirSync(scratch)) {
    endWorker(join(scratch, name));
    rmSync(join(scratch, name), { recursive: true, force: true });
  }
  return () => {
    if (heldHere.delete(folder)) rmSync(lock, { force: true });
  };
}

/** Notes which process is writing into a scratch folder: it would outlive a killed server. */
export function noteWorker(folder: string, pid: number): void {
  // On a full disk the conversion is about to fail as well.
  writeFile(join(folder, WORKER), String(pid)).catch(() => {});
}

function endWorker(folder: string): void {
  const note = join(folder, WORKER);
  const pid = existsSync(note) ? Number(readFileSync(note, 'utf8')) : 0;
  if (!isRunning(pid)) return;
  // The number may have gone to another program since.
  const command = spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' });
  if (command.stdout?.includes(folder) && isRunning(pid)) process.kill(pid, 'SIGKILL');
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
