import type { PageRequest, VideoPage, VideoRecord } from '../../core/video-record.js';
import type { Locator, VideoLocation } from './locate.js';

export interface AddOptions {
  /** The video's name in the library. Default: the file's name. */
  name?: string;
  /** With `false` the file is only stored, until `library.convert` is called. Default: `true`. */
  convert?: boolean;
  /** Called with the fraction of the file that has been stored, from 0 to 1. */
  onProgress?: (part: number) => void;
  /** Cancels the upload. */
  signal?: AbortSignal;
}

/** Where videos are kept. A host may implement it over its own storage. An unknown id rejects with `not-found`. */
export interface Library extends Locator {
  /** Lists a page of videos, newest first. */
  list(request?: PageRequest): Promise<VideoPage>;
  /** Gets one video's current record. */
  get(id: string): Promise<VideoRecord>;
  /** Adds a file. Resolves once it is stored, which may be before it is converted. The same bytes always get the same id. */
  add(file: Blob, options?: AddOptions): Promise<VideoRecord>;
  /** Converts a video that was added with `convert: false`, or retries one that has failed. */
  convert(id: string): Promise<VideoRecord>;
  /** Deletes a video and its files. */
  remove(id: string): Promise<void>;
  /** Gets a still image of a video that is ready. */
  poster(id: string): Promise<Blob>;
  original(id: string): Promise<VideoLocation>;
}

export function nameFor(file: Blob, { name }: AddOptions): string {
  return name || (file instanceof File && file.name) || 'video';
}
