import { constants, copyFile, stat, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { PREVIEW_VERSION } from '../core/formats/preview.js';
import { addPreview, packetRanges, type PreviewOptions } from './convert/add-preview.js';
import { noteWriter } from './store/scratch.js';
import { FILES, type Store, type StoredVideo } from './store/store.js';

/** Whether it was converted before videos carried a preview. */
export const lacksPreview = (video: StoredVideo): boolean =>
  video.state === 'ready' && video.previewVersion === undefined;

/** Adds a preview to a stored video, whose own frames and audio stay as they are. */
export function upgradeVideo(
  store: Store,
  video: StoredVideo,
  options: PreviewOptions & { signal: AbortSignal },
): Promise<void> {
  return store.scratch.use(async (folder) => {
    const path = join(folder, FILES.video);
    const stored = await store.pathOf(video, 'video', folder, options.signal);
    if (stored !== path) await copyFile(stored, path, constants.COPYFILE_FICLONE);

    // Cut off any preview that was left by a run which was killed before it could update the record.
    const packets = await packetRanges(path, options.signal);
    const bare = packets.reduce((end, { start, size }) => Math.max(end, start + size), 0);
    await truncate(path, bare);
    await addPreview(path, video.info!, { ...options, onStart: (pid) => noteWriter(folder, pid) });

    const convertedSize = video.convertedSize + (await stat(path)).size - bare;
    await store.attach(video, folder, ['video']);
    await store.update(video, (now) =>
      now.added === video.added
        ? { ...now, convertedSize, previewVersion: PREVIEW_VERSION }
        : undefined,
    );
  });
}
