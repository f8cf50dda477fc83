import { createHash } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { PageRequest, VideoRecord } from '../../core/video-record.js';
import type { Scratch } from './scratch.js';

export const FILES = { source: 'source', video: 'video.mp4', poster: 'poster.jpg' } as const;
export const RECORD = 'record.json';
export type FileKind = keyof typeof FILES;

/** A video's record as it is stored, in `record.json`. */
export interface StoredVideo extends VideoRecord {
  version: 1;
  /** The name of the user's folder, from `ownerOf`. */
  owner: string;
  /** Times in ms, which order the list and the queue. `added` also tells a re-upload from the deleted video before it. */
  added: number;
  queued: number;
  /** How often its conversion has been started since it was queued. */
  attempts: number;
  /** The size of the converted video and its poster. */
  convertedSize: number;
  /** The format version of the preview in the converted video. Absent if it has no preview. */
  previewVersion?: number;
}

/** Which video, of which user. */
export type Key = Pick<StoredVideo, 'owner' | 'id'>;

export interface StoredPage {
  videos: StoredVideo[];
  next: string | null;
}

/** A request for a file. The `headers` are sent only with the file itself, and not with an error. */
export interface FileRequest {
  request: IncomingMessage;
  response: ServerResponse;
  headers: Record<string, string>;
}

/** Where records and files are kept. Every write is atomic, so killing a process leaves no partial record or file. */
export interface Store {
  get(key: Key): Promise<StoredVideo | undefined>;
  /** The newest first. A cursor stays valid while videos come and go. */
  page(owner: string, request: PageRequest): Promise<StoredPage>;
  bytesOf(owner: string): Promise<number>;
  /** Every video of every user. */
  all(): Promise<StoredVideo[]>;
  /** Every user's videos that are waiting or converting. */
  unfinished(): Promise<StoredVideo[]>;

  readonly scratch: Scratch;
  /** Stores a video with its `FILES` from a folder, which may be moved away. False if the video exists already. */
  add(video: StoredVideo, folder: string): Promise<boolean>;
  /** Changes a record atomically. `change` may be called more than once, and returns undefined to change nothing. */
  update(
    key: Key,
    change: (video: StoredVideo) => StoredVideo | undefined,
  ): Promise<StoredVideo | undefined>;
  /** A path at which a file can be read, which may be a copy in `scratch`. */
  pathOf(video: StoredVideo, part: FileKind, scratch: string, signal: AbortSignal): Promise<string>;
  /** Stores files from a scratch folder, in place of any that the video has. */
  attach(video: StoredVideo, scratch: string, parts: FileKind[]): Promise<void>;
  remove(key: Key): Promise<void>;

  /** Answers with a file, or with the range that is asked for. */
  send(video: StoredVideo, part: FileKind, sending: FileRequest): Promise<void>;

  /** Rejects if the store cannot be used now. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** A user's name may hold anything, so their folder is named by its hash. */
export const ownerOf = (user: string): string =>
  createHash('sha256').update(user).digest('hex').slice(0, 32);
