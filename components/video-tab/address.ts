import { fileNameIn } from '../../core/file-name.js';
import { randomId } from '../../core/random-id.js';
import { libraryIdOf, librarySrc } from '../../core/video-record.js';
import type { Locator, VideoLocation, VideoSource } from '../../runtime/index.js';

/** An asset's `src`, and the library that resolves it. */
export interface Address {
  src: string;
  library?: Locator;
}

/** An asset cannot name a Blob, so one gets a library of its own. */
export function addressOf(source: VideoSource, library?: Locator): Address {
  const url = source instanceof Blob ? undefined : String(source);
  if (url !== undefined && !url.startsWith('blob:')) return { src: url, library };
  const name = source instanceof File ? source.name : undefined;
  const locate = (): Promise<VideoLocation> => Promise.resolve({ source, name });
  return { src: librarySrc(randomId()), library: { locate } };
}

/** The file as it was uploaded. */
export async function originalAt({ src, library }: Address): Promise<VideoLocation> {
  const id = libraryIdOf(src);
  if (id === undefined) return { source: src, name: fileNameIn(src) };
  return library!.original?.(id) ?? library!.locate(id);
}
