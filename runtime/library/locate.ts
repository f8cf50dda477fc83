import { FramewellError } from '../../core/errors.js';
import type { RequestOptions } from '../../codec/read/bytes/request.js';
import type { VideoSource } from '../../codec/read/video-file.js';

/** Where a video's bytes are, and what it takes to read them. */
export interface VideoLocation extends RequestOptions {
  source: VideoSource;
  name?: string;
}

/** The part of a library that playing needs. */
export interface Locator {
  /** The video to play. */
  locate(id: string): Promise<VideoLocation>;
  /** The file as it was added, where that differs. */
  original?(id: string): Promise<VideoLocation>;
}

const PREFIX = 'library:';

export const librarySrc = (id: string): string => PREFIX + id;

/** The id in a `library:<id>`, or undefined for a URL. */
export function libraryIdOf(src: string): string | undefined {
  return src.startsWith(PREFIX) ? src.slice(PREFIX.length) : undefined;
}

/** Resolves an asset's `src`. */
export async function locate(src: string, library?: Locator): Promise<VideoLocation> {
  const id = libraryIdOf(src);
  if (id === undefined) return { source: src, name: fileNameIn(src) };
  if (library) return library.locate(id);
  throw new FramewellError('no-library', `${src} is kept in a library. Pass that as \`library\`.`);
}

function fileNameIn(url: string): string {
  if (url.startsWith('data:')) return '';
  const name = url.split(/[?#]/)[0].split('/').at(-1)!;
  // Unlike decodeURIComponent, this lets a stray % stand.
  return new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get('name')!;
}
