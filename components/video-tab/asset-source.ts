import { fileNameIn } from '../../core/file-name.js';
import { randomId } from '../../core/random-id.js';
import { libraryIdOf, librarySrc } from '../../core/video-record.js';
import type { Locator, VideoLocation, VideoSource } from '../../runtime/index.js';

/** An asset's `src`, and the library that resolves it. */
export interface AssetSource {
  src: string;
  library?: Locator;
}

/** An asset's `src` cannot be a Blob or a `blob:` URL, so these get a `library:<id>` and a locator that resolves it. */
export function assetSourceOf(source: VideoSource, library?: Locator): AssetSource {
  const url = source instanceof Blob ? undefined : String(source);
  if (url !== undefined && !url.startsWith('blob:')) return { src: url, library };
  const name = source instanceof File ? source.name : undefined;
  const locate = (): Promise<VideoLocation> => Promise.resolve({ source, name });
  return { src: librarySrc(randomId()), library: { locate } };
}

/** Locates the original file, as it was before any conversion. */
export async function originalAt({ src, library }: AssetSource): Promise<VideoLocation> {
  const id = libraryIdOf(src);
  if (id === undefined) return { source: src, name: fileNameIn(src) };
  return library!.original?.(id) ?? library!.locate(id);
}
