import { FramewellError } from '../../codec/errors.js';
import { openVideo } from '../../codec/read/open-video.js';
import type { VideoRecord } from '../library/library.js';
import { librarySrc, locate, type Locator } from '../library/locate.js';
import { newAsset, type VideoAsset } from './asset.js';

export interface CreateAssetOptions {
  /** Resolves a `src` of the form `library:<id>`. */
  library?: Locator;
  /** By default the file's, without its extension. */
  name?: string;
  signal?: AbortSignal;
}

/** Reads a video's index and describes it as an asset. */
export async function createAsset(
  src: string | URL,
  { library, name, signal }: CreateAssetOptions = {},
): Promise<VideoAsset> {
  const address = src instanceof URL ? src.href : src;
  if (typeof address !== 'string' || /^\s*blob:/i.test(address)) {
    throw new FramewellError(
      'bad-argument',
      'An asset outlives its page, so its src is a URL or library:<id>, never a Blob or a ' +
        'blob: URL. Put the file into a library first.',
    );
  }
  const location = await locate(address, library);
  const video = await openVideo(location.source, { ...location, signal });
  video.close();
  return newAsset(address, name ?? nameOfFile(location.name), video);
}

/** A new asset for a library's video, or undefined unless that is ready. */
export function assetOfVideo({ id, name, info }: VideoRecord): VideoAsset | undefined {
  return info ? newAsset(librarySrc(id), nameOfFile(name), info) : undefined;
}

export function nameOfFile(fileName = ''): string {
  return fileName.replace(/(?<=.)\.[a-z\d]{2,4}$/i, '') || 'Video';
}
