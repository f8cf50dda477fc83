import { openVideo as openSource, videoOf, type Video } from '../../codec/read/open-video.js';
import type { OpenFileOptions as SourceOptions, VideoSource } from '../../codec/read/video-file.js';
import { libraryIdOf } from '../../core/video-record.js';
import type { Locator } from '../library/locate.js';
import { fileOf, leaseFile } from '../library/open-files.js';
import type { VideoAsset } from './asset.js';

export interface OpenOptions extends SourceOptions {
  /** Resolves a `src` of the form `library:<id>`, and supplies the `headers` and `fetch` for it. */
  library?: Locator;
}

/** Opens an MP4, MOV, WebM or Matroska file. An asset shares one open file with its players. The caller closes the video. */
export async function openVideo(
  source: VideoSource | VideoAsset,
  { library, ...options }: OpenOptions = {},
): Promise<Video> {
  const isAsset = typeof (source as VideoAsset | undefined)?.src === 'string';
  const src = isAsset ? (source as VideoAsset).src : (source as VideoSource);
  const inLibrary = typeof src === 'string' && libraryIdOf(src) !== undefined;
  // With the caller's own `fetch` or `headers` the file cannot be shared, since players do not use them.
  const isShared = inLibrary || (isAsset && !options.fetch && !options.headers);
  if (!isShared) return openSource(src, options);

  options.signal?.throwIfAborted();
  const lease = leaseFile(src as string, library);
  return videoOf(await fileOf(lease, options.signal), () => lease.release());
}
