import type { PageRequest, VideoPage, VideoRecord } from '../../core/video-record.js';
import type { Locator, VideoLocation } from './locate.js';

export interface AddOptions {
  /** The file's own by default. */
  name?: string;
  /** False only keeps the file, until `convert` is asked for. */
  convert?: boolean;
  /** How much of the file is in, from 0 to 1. */
  onProgress?: (part: number) => void;
  signal?: AbortSignal;
}

/** Where videos are kept. A host may implement it over its own storage. An unknown id is `not-found`. */
export interface Library extends Locator {
  list(request?: PageRequest): Promise<VideoPage>;
  get(id: string): Promise<VideoRecord>;
  /** Resolves once the file is safely kept, which may be before it is ready. The same bytes keep one id. */
  add(file: Blob, options?: AddOptions): Promise<VideoRecord>;
  /** Converts a video that was only kept, or that failed. */
  convert(id: string): Promise<VideoRecord>;
  remove(id: string): Promise<void>;
  /** An image of a video that is ready. */
  poster(id: string): Promise<Blob>;
  original(id: string): Promise<VideoLocation>;
}

export function nameFor(file: Blob, { name }: AddOptions): string {
  return name || (file instanceof File && file.name) || 'video';
}
