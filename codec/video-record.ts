// What the server tells its clients. Browser code shares these types.

export type VideoState = 'waiting' | 'converting' | 'ready' | 'failed' | 'kept';

export interface VideoInfo {
  width: number;
  height: number;
  duration: number;
  frameRate: number;
  hasAudio: boolean;
}

/** A video in a library. */
export interface VideoRecord {
  id: string;
  /** The uploaded file's. */
  name: string;
  state: VideoState;
  /** Of the conversion, from 0 to 1. */
  progress: number;
  /** Why it failed, in a sentence. */
  error: string | null;
  /** Set once it is ready. */
  info: VideoInfo | null;
  /** The uploaded file's, in bytes. */
  size: number;
}

export interface VideoPage {
  /** The newest first. */
  videos: VideoRecord[];
  /** The cursor for the page after this one. */
  next: string | null;
}

export interface PageRequest {
  /** Only videos with this in their name, in any case. */
  search?: string;
  cursor?: string;
  /** 50 by default, and 200 at most. */
  limit?: number;
}
