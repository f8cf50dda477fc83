import { mkdir, readdir } from 'node:fs/promises';
import { FileStore } from '@tus/file-store';
import type { UploadStore } from './upload-store.js';

export async function folderUploads(directory: string): Promise<UploadStore> {
  await mkdir(directory, { recursive: true });
  const dataStore = new FileStore({ directory });
  return {
    dataStore,
    prefix: '',
    list: async (start) =>
      (await readdir(directory)).filter((name) => name.startsWith(start) && !name.includes('.')),
    read: (id) => Promise.resolve(dataStore.read(id)),
  };
}
