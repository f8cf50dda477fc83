import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FramewellError } from '../../codec/errors.js';
import { isRunning } from './scratch.js';

export const MARKER = { name: 'framewell.json', text: JSON.stringify({ version: 1 }) };

const heldHere = new Set<string>();

export function checkMarker(text: string, place: string): void {
  if ((JSON.parse(text) as { version: number }).version === 1) return;
  throw new FramewellError(
    'data-folder',
    `${place} was written by a newer framewell. Upgrade to open it.`,
  );
}

/** Creates a data folder, or checks its version. */
export function openDataFolder(folder: string): void {
  const marker = join(folder, MARKER.name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stated = existsSync(marker) && readFileSync(marker, 'utf8');
  if (stated) checkMarker(stated, folder);
  else writeFileSync(marker, MARKER.text, { flush: true });
}

/** Makes this process the folder's one server. Returns the function that gives it back. */
export function claimDataFolder(folder: string): () => void {
  const lock = join(folder, 'framewell.pid');
  const holder = existsSync(lock) ? Number(readFileSync(lock, 'utf8')) : 0;
  if (heldHere.has(folder) || (holder !== process.pid && isRunning(holder))) {
    const message = `${folder} is in use by process ${holder}. If that is no framewell server, delete ${lock}.`;
    throw new FramewellError('data-folder', message);
  }
  writeFileSync(lock, String(process.pid));
  heldHere.add(folder);
  return () => {
    if (heldHere.delete(folder)) rmSync(lock, { force: true });
  };
}
