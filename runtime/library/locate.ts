import type { RequestOptions } from '../../codec/read/bytes/request.js';
import type { VideoSource } from '../../codec/read/video-file.js';
import { FramewellError } from '../../core/errors.js';
import { fileNameIn } from '../../core/file-name.js';
import { libraryIdOf } from '../../core/video-record.js';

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

/** Resolves an asset's `src`. */
export async function locate(src: string, library?: Locator): Promise<VideoLocation> {
  const id = libraryIdOf(src);
  if (id === undefined) return { source: src, name: fileNameIn(src) };
  if (library) return library.locate(id);
  throw new FramewellError('no-library', `${src} is kept in a library. Pass that as \`library\`.`);
}
