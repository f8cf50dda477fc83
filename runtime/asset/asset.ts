import { FramewellError } from '../../core/errors.js';
import { randomId } from '../../core/random-id.js';
import type { VideoInfo } from '../../core/video-record.js';

export type ClipId = string;

/** A named range of a video, from `start` up to but not including `end`. */
export interface Clip {
  readonly id: ClipId;
  readonly name: string;
  /** Seconds into the video, to the millisecond. */
  readonly start: number;
  /** Seconds into the video, to the millisecond. 0 means the end of the video. */
  readonly end: number;
}

/** A project's record of a video. Plain JSON, changed only by functions that return a new one. */
export interface VideoAsset {
  /** The version of this JSON format. */
  readonly version: 1;
  readonly id: string;
  readonly name: string;
  /** A URL, or `library:<id>`. Never a `blob:` URL. */
  readonly src: string;
  readonly width: number;
  readonly height: number;
  readonly duration: number;
  readonly frameRate: number;
  readonly hasAudio: boolean;
  /** Whether the video is transparent. Absent means false. */
  readonly hasAlpha?: boolean;
  /** From 0 to 1. */
  readonly volume: number;
  /** Whether players start over when they reach the end. */
  readonly loop: boolean;
  /** The clips, which may overlap and need not be in the order of their times. */
  readonly clips: readonly Clip[];
}

export function newAsset(src: string, name: string, facts: VideoInfo): VideoAsset {
  const { width, height, duration, frameRate, hasAudio, hasAlpha = false } = facts;
  const video = { width, height, duration, frameRate, hasAudio, hasAlpha };
  return { version: 1, id: randomId(), name, src, ...video, volume: 1, loop: true, clips: [] };
}

export function findClip(asset: VideoAsset, id: ClipId): Clip {
  const clip = asset.clips.find((other) => other.id === id);
  if (clip) return clip;
  const message = `"${asset.name}" has no clip ${id}. It may have been removed.`;
  throw new FramewellError('no-clip', message);
}

/** When a clip ends, in seconds. For an `end` of 0, that is the video's duration. */
export function clipEnd(asset: Pick<VideoAsset, 'duration'>, clip: Pick<Clip, 'end'>): number {
  return clip.end === 0 ? asset.duration : clip.end;
}
