import type { RequestOptions } from '../../codec/read/bytes/request.js';
import type { VideoSource } from '../../codec/read/video-file.js';
import { FramewellError, messageOf, type ErrorCode } from '../../core/errors.js';
import { fileNameIn } from '../../core/file-name.js';
import { libraryIdOf } from '../../core/video-record.js';

/** Where a video's bytes are, and what it takes to read them. */
export interface VideoLocation extends RequestOptions {
  /** The file's URL, or the file itself. */
  source: VideoSource;
  name?: string;
}

/** The part of a library that is needed to play its videos. */
export interface Locator {
  /** Locates the file to play, which is the converted one if the library converts. */
  locate(id: string): Promise<VideoLocation>;
  /** Locates the file as it was added, before any conversion. */
  original?(id: string): Promise<VideoLocation>;
}

/** Resolves an asset's `src`. */
export async function locate(src: string, library?: Locator): Promise<VideoLocation> {
  const id = libraryIdOf(src);
  if (id === undefined) return { source: src, name: fileNameIn(src) };
  if (library) return library.locate(id);
  throw new FramewellError('no-library', `${src} is kept in a library. Pass that as \`library\`.`);
}

/** Resolves the `src` of an image or of audio, which a library keeps as it was added. */
export async function locateOriginal(src: string, library?: Locator): Promise<VideoLocation> {
  const id = libraryIdOf(src);
  try {
    return await (id !== undefined && library?.original
      ? library.original(id)
      : locate(src, library));
  } catch (cause) {
    throw locateError(cause, src);
  }
}

/** Wraps an error in a `FramewellError`, since a host's library may throw anything. */
export function coded(cause: unknown, code: ErrorCode, src: string): FramewellError {
  if (cause instanceof FramewellError) return cause;
  return new FramewellError(code, `The library cannot give ${src}: ${messageOf(cause)}`, { cause });
}

/** A `fetch` that finds no network throws a TypeError. */
export const locateError = (cause: unknown, src: string): FramewellError =>
  coded(cause, cause instanceof TypeError ? 'network' : 'not-found', src);
