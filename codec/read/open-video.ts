import { badArgument } from '../../core/errors.js';
import type { PeaksOptions } from './audio/peaks.js';
import { FrameRequests } from './frames/frame-requests.js';
import type { ThumbnailOptions } from './preview/thumbnails.js';
import { openFile, videoClosed } from './video-file.js';
import type { OpenFileOptions, VideoFile, VideoSource } from './video-file.js';

/** An open video. Times are in seconds from its first frame. */
export interface Video {
  /** In pixels, as displayed: upright, with square pixels. */
  readonly width: number;
  /** In pixels, as displayed. */
  readonly height: number;
  /** In seconds. */
  readonly duration: number;
  /** How many frames it has. */
  readonly frameCount: number;
  /** The usual rate. Frames of a variable-rate video keep their own times. */
  readonly frameRate: number;
  /** The numbers of its keyframes, which are the quickest to decode, in ascending order. */
  readonly keyframes: ArrayLike<number>;
  /** Whether it has an audio track. */
  readonly hasAudio: boolean;
  /** Whether its frames have an alpha channel. */
  readonly hasAlpha: boolean;
  /** What is missing from a file that is cut off or damaged, in a sentence. Undefined if it is whole. */
  readonly warning?: string;
  /** Aborts when the video is closed, its file is replaced or the worker is lost. The reason is a `FramewellError`. */
  readonly closed: AbortSignal;

  /** The frame that is on screen at a time. Calls may overlap. The caller closes the frame. */
  frameAt(seconds: number, options?: { signal?: AbortSignal }): Promise<VideoFrame>;
  /** A small, upright image of the frame that `frameAt` gives. The caller closes it. */
  thumbnailAt(seconds: number, options?: ThumbnailOptions): Promise<ImageBitmap>;
  /** The loudest audio sample, from 0 to 1, in each of `count` equal parts of a time range. */
  peaks(options: PeaksOptions): Promise<Float32Array>;
  /** The number, from 0, of the frame that `frameAt` gives. */
  frameIndexAt(seconds: number): number;
  /** When a frame starts. For `frameCount` it gives the video's end. */
  timeOf(frameIndex: number): number;
  /** The numbers of the first and last frame that a player shows of a clip, or of the whole video. */
  framesOf(clip?: { start: number; end: number }): { first: number; last: number };
  /** Releases all but the frames that were handed out. Calls that still wait are rejected. */
  close(): void;
}

/** Opens an MP4, MOV, WebM or Matroska file. The caller closes it. */
export async function openVideo(
  source: VideoSource,
  options: OpenFileOptions = {},
): Promise<Video> {
  const file = await openFile(source, options);
  return videoOf(file, () => file.close());
}

/** One user's handle on a file that others may have open too. Closing it calls `release`, once. */
export function videoOf(file: VideoFile, release: () => void): Video {
  const { width, height, hasAudio, hasAlpha, warning, timeline } = file;
  const closer = new AbortController();
  const closed = closer.signal;
  const requests = new FrameRequests(file, closed);
  closed.addEventListener('abort', release);
  if (file.closed.aborted) closer.abort(file.closed.reason);
  file.closed.addEventListener('abort', () => closer.abort(file.closed.reason), { signal: closed });
  const untilClosed = <T extends { signal?: AbortSignal }>(options: T): T => ({
    ...options,
    signal: options?.signal ? AbortSignal.any([closed, options.signal]) : closed,
  });
  return {
    width,
    height,
    duration: timeline.duration,
    frameCount: timeline.frameCount,
    frameRate: timeline.frameRate,
    hasAudio,
    hasAlpha,
    warning,
    keyframes: timeline.keyFrames.slice(),
    closed,
    frameAt: async (seconds, { signal } = {}) =>
      requests.request(timeline.frameAt(seconds), signal),
    thumbnailAt: async (seconds, options = {}) =>
      file.thumbnails.of(timeline.frameAt(seconds), untilClosed(options)),
    peaks: async (options) => file.peaks.of(untilClosed(options)),
    frameIndexAt: (seconds) => timeline.frameAt(seconds),
    timeOf(frameIndex) {
      if (Number.isInteger(frameIndex)) return timeline.startOf(frameIndex);
      throw badArgument(`A frame's number is whole, unlike ${frameIndex}.`);
    },
    framesOf: (clip) => timeline.framesOf(clip),
    close: () => closer.abort(videoClosed()),
  };
}
