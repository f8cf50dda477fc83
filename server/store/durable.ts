// Writing that survives a kill or a power cut: flush, rename into place, flush the folder.

import { open, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import stubborn from 'stubborn-fs';

/** How long to retry: Windows refuses to rename or remove a file that a reader or a virus scanner has open. */
const RETRY_TIMEOUT_MS = 10_000;

export function rename(from: string, to: string): Promise<void> {
  return stubborn.retry.rename({ timeout: RETRY_TIMEOUT_MS })(from, to);
}

export function removeFolder(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 10 });
}

export function isDiskFull(thrown: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes((thrown as NodeJS.ErrnoException).code ?? '');
}

export async function flush(path: string): Promise<void> {
  const handle = await open(path, process.platform === 'win32' ? 'r+' : 'r');
  await handle.sync().finally(() => handle.close());
}

/** Does nothing on Windows, which cannot open a folder and journals its renames itself. */
export async function flushFolder(path: string): Promise<void> {
  if (process.platform !== 'win32') await flush(path);
}

export async function moveInto(from: string, to: string): Promise<void> {
  await rename(from, to);
  await flushFolder(dirname(to));
}

export async function writeJson(path: string, value: unknown): Promise<void> {
  const partial = `${path}.${crypto.randomUUID()}.partial`;
  try {
    await writeFile(partial, JSON.stringify(value));
    await flush(partial);
    await moveInto(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
}
