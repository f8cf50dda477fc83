import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { printLine } from '../server/log.js';
import { openStore, type StoreOptions } from '../server/open-backends.js';
import { requireDataFolder } from '../server/store/data-folder.js';
import { FolderStore } from '../server/store/folder-store.js';
import { FILES } from '../server/store/store.js';
import { drawBar } from './progress-bar.js';
import { storeSettings, withSettings } from './settings.js';

export const copyCommand = withSettings(
  new Command('copy').description(
    'copy a data folder into a store. Run it again if it is interrupted',
  ),
  storeSettings(),
).action(copy);

/** A video's record is written after its files, so a video that has a record in the store is already copied. */
async function copy({ data = 'framewell-data', store, endpoint }: StoreOptions): Promise<void> {
  if (!store) throw new Error('Name the store with --store s3://bucket.');
  requireDataFolder(data);
  const target = await openStore({ store, endpoint }, 'alone', printLine);
  const problems: string[] = [];
  const folder = await FolderStore.open(data, 'server', (line) => problems.push(line));
  try {
    const all = await folder.all();
    let copied = 0;
    for (const [done, video] of all.entries()) {
      const path = folder.folderOf(video);
      const files = video.state === 'ready' ? Object.values(FILES) : [FILES.source];
      const absent = files.map((name) => join(path, name)).find((file) => !existsSync(file));
      if (absent) problems.push(`${absent} is missing.`);
      copied += Number(await target.add(video, path));
      drawBar((done + 1) / all.length);
    }
    console.log(`${copied} videos copied, and ${all.length - copied} were there already.`);
    if (problems.length > 0) throw new Error(['The copy is not whole.', ...problems].join('\n'));
  } finally {
    await Promise.all([folder.close(), target.close()]);
  }
}
