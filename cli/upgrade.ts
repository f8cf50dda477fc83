import { Command } from 'commander';
import { messageOf } from '../core/errors.js';
import { defaultThreads } from '../server/convert/convert.js';
import { checkFfmpeg } from '../server/ffmpeg/check-ffmpeg.js';
import { printLine, quoted } from '../server/log.js';
import { openStore } from '../server/open-backends.js';
import { requireDataFolder } from '../server/store/data-folder.js';
import { lacksPreview, upgradeVideo } from '../server/upgrade.js';
import { interruptible } from './interruption.js';
import { drawBar } from './progress-bar.js';
import { optionsFrom, storeSettings, threadsSetting, withSettings } from './settings.js';
import type { StoreFlags } from './settings.js';

export const upgradeCommand = withSettings(
  new Command('upgrade').description(
    'add previews to the videos that an earlier release converted. Run it again if it is interrupted',
  ),
  storeSettings(),
  [threadsSetting()],
).action((settings: StoreFlags) => interruptible((signal) => upgrade(settings, signal)));

async function upgrade(settings: StoreFlags, signal: AbortSignal): Promise<void> {
  const { threads = defaultThreads(), ...place } = optionsFrom(settings);
  if (place.data) requireDataFolder(place.data);
  checkFfmpeg();
  const store = await openStore(place, 'server', printLine);
  const problems: string[] = [];
  try {
    const due = (await store.all()).filter(lacksPreview);
    for (const [done, video] of due.entries()) {
      const onProgress = (part: number): void => drawBar((done + 0.99 * part) / due.length);
      await upgradeVideo(store, video, { threads, signal, onProgress }).catch((error: unknown) => {
        signal.throwIfAborted();
        problems.push(
          `${video.id.slice(0, 12)} ${quoted(video.name)}: ${quoted(messageOf(error))}`,
        );
      });
    }
    if (due.length > 0) drawBar(1);
    console.log(`Videos upgraded: ${due.length - problems.length}.`);
    if (problems.length > 0)
      throw new Error(['These are as they were, and still play.', ...problems].join('\n'));
  } finally {
    await store.close();
  }
}
