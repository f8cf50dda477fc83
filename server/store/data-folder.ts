import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FramewellError } from '../../core/errors.js';
import { isDiskFull } from './durable.js';

export const MARKER = { name: 'framewell.json', text: JSON.stringify({ version: 1 }) };

/** Throws unless a marker file's text states version 1. `path` is only for the error message. */
export function checkMarker(text: string, path: string): void {
  let version: unknown;
  try {
    ({ version } = JSON.parse(text) as { version: unknown });
  } catch {
    // `version` stays undefined, which is refused below.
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

/** Throws unless the folder is a data folder already, so that a mistyped path does not create a new one. */
export function requireDataFolder(folder: string): void {
  if (!existsSync(join(folder, MARKER.name)))
    throw new FramewellError('data-folder', `${folder} is not a data folder.`);
}

/** Creates a data folder, or checks its version. */
export function openDataFolder(folder: string): void {
  const marker = join(folder, MARKER.name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stated = existsSync(marker) && readFileSync(marker, 'utf8');
  if (stated) return checkMarker(stated, marker);
  try {
    writeFileSync(marker, MARKER.text, { flush: true });
  } catch (error) {
    // On a full disk, leave the marker for the next start to write.
    if (!isDiskFull(error)) throw error;
  }
}
