import type { VideoSource } from '../../codec/read/video-file.js';
import { newId } from '../../runtime/asset/asset.js';
import {
  libraryIdOf,
  librarySrc,
  locate,
  type Locator,
  type VideoLocation,
} from '../../runtime/library/locate.js';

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
  return { src: librarySrc(newId()), library: { locate: () => Promise.resolve({ source, name }) } };
}

/** The file as it was uploaded. */
export function originalAt({ src, library }: Address): Promise<VideoLocation> {
  const id = libraryIdOf(src);
  return (id !== undefined && library?.original?.(id)) || locate(src, library);
}
