import type { FramewellError } from '../../core/errors.js';
import { sleep } from '../../core/sleep.js';
import { isPending, type VideoRecord } from '../../core/video-record.js';
import type { Library } from './library.js';

const POLL_MS = 1000;

/**
 * Asks a library about a video once a second, until it is no longer waiting or being converted. Resolves with its
 * record then, or with undefined if it has been deleted. A request that fails is made again.
 */
export async function followConversion(
  library: Pick<Library, 'get'>,
  video: VideoRecord,
  options: { onProgress?: (video: VideoRecord) => void; signal?: AbortSignal } = {},
): Promise<VideoRecord | undefined> {
  let latest: VideoRecord | undefined = video;
  for (let pause; latest && isPending(latest);) {
    options.onProgress?.(latest);
    await pause;
    options.signal?.throwIfAborted();
    pause = sleep(POLL_MS);
    const known: VideoRecord = latest;
    latest = await library
      .get(video.id)
      .catch((error: FramewellError) => (error?.code === 'not-found' ? undefined : known));
  }
  return latest;
}
