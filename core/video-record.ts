// A library's record of a video, and the rules that the server's library and the browser's have in common.

import type { Size } from './size.js';

/** Where a library's video is in its conversion. `'kept'` means that it was added with `convert: false`. */
export type VideoState = 'waiting' | 'converting' | 'ready' | 'failed' | 'kept';

export interface VideoInfo extends Size {
  duration: number;
  frameRate: number;
  hasAudio: boolean;
  /** Whether the video is transparent. Absent means false. */
  hasAlpha?: boolean;
}

/** A video in a library. */
export interface VideoRecord {
  id: string;
  /** The uploaded file's name. */
  name: string;
  /** Only a video that is `'ready'` can be played. */
  state: VideoState;
  /** The conversion's progress, from 0 to 1. */
  progress: number;
  /** Why the video failed, in a sentence. */
  error: string | null;
  /** What is missing from a video that is ready, in a sentence. Absent if it is whole. */
  warning?: string;
  /** The video's size, duration and frame rate. Null until it is ready. */
  info: VideoInfo | null;
  /** The uploaded file's size in bytes. */
  size: number;
}

export interface VideoPage {
  /** The page's videos, newest first. */
  videos: VideoRecord[];
  /** The `cursor` for the next page, or null on the last page. */
  next: string | null;
}

export interface PageRequest {
  /** Lists only videos whose name contains this text, ignoring case. */
  search?: string;
  /** The `next` of the previous page. Default: the first page. */
  cursor?: string;
  /** The most videos in the page. A server gives at most 200. Default: `50`. */
  limit?: number;
}

const POSTER_SIDE = 640;

/** What a poster shows behind a transparent video. */
export const CHEQUERBOARD = {
  greys: [204, 153],
  squareIn: ({ width, height }: Size): number => Math.ceil(Math.max(width, height) / 16),
};

export const isPending = ({ state }: Pick<VideoRecord, 'state'>): boolean =>
  state === 'waiting' || state === 'converting';

/** Normalises a name for searching. macOS encodes accents in file names differently from typed text. */
export const foldName = (text: string): string => text.normalize('NFKC').toLowerCase();

export function posterSize({ width, height }: Size): Size {
  const scale = Math.min(1, POSTER_SIDE / Math.max(width, height));
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

const PREFIX = 'library:';

export const librarySrc = (id: string): string => PREFIX + id;

/** The id in a `library:<id>`, or undefined for a URL. */
export function libraryIdOf(src: string): string | undefined {
  return src.startsWith(PREFIX) ? src.slice(PREFIX.length) : undefined;
}
