import { badArgument } from '../../core/errors.js';
import { librarySrc, type VideoRecord } from '../../core/video-record.js';
import type { Locator } from '../library/locate.js';
import { fileOf, leaseFile } from '../library/open-files.js';
import { newAsset, type VideoAsset } from './asset.js';

export interface CreateAssetOptions {
  /** Resolves a `src` of the form `library:<id>`. */
  library?: Locator;
  /** The asset's name. Default: the file's name without its extension. */
  name?: string;
  /** Cancels the call. */
  signal?: AbortSignal;
}

/** How long the video stays open, so that a player that follows need not read its index again. */
const HANDOVER_MS = 2000;

/** Makes an asset for the video at a URL or a `library:<id>`, by reading the file's index. */
export async function createAsset(
  src: string | URL,
  { library, name, signal }: CreateAssetOptions = {},
): Promise<VideoAsset> {
  const href = src instanceof URL ? src.href : src;
  if (typeof href !== 'string' || /^\s*blob:/i.test(href)) {
    const message =
      'An asset outlives its page, so its src is a URL or library:<id>, never a Blob or a ' +
      'blob: URL. Put the file into a library first.';
    throw badArgument(message);
  }
  signal?.throwIfAborted();
  const lease = leaseFile(href, library, { fresh: true });
  const file = await fileOf(lease, signal);
  lease.handOver(HANDOVER_MS);
  const { duration, frameRate } = file.timeline;
  return newAsset(href, name ?? nameOfFile(lease.name), { ...file, duration, frameRate });
}

/** A new asset for a library's video, made without opening it. Undefined unless the video is ready. */
export function assetFromRecord(video: VideoRecord): VideoAsset | undefined {
  if (!video.info) return undefined;
  return newAsset(librarySrc(video.id), nameOfFile(video.name), video.info);
}

function nameOfFile(fileName = ''): string {
  return fileName.replace(/(?<=.)\.[a-z\d]{2,4}$/i, '') || 'Video';
}
