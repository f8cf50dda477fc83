// Writing that survives a kill or a power cut: flush, rename into place, flush the folder.

import { open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

export async function flush(path: string): Promise<void> {
  const handle = await open(path, process.platform === 'win32' ? 'r+' : 'r');
  await handle.sync().finally(() => handle.close());
}

/** Windows cannot open a folder, and journals its renames itself. */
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
