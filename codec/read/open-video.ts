import { FramewellError } from '../errors.js';
import { FrameRequests } from './frames/frame-requests.js';
import { openFile, type OpenOptions, type VideoSource } from './video-file.js';

/** An open video. Times are in seconds from its first frame. */
export interface Video {
  /** As displayed: upright, with square pixels. */
  readonly width: number;
  readonly height: number;
  readonly duration: number;
  readonly frameCount: number;
  /** The usual rate. Frames of a variable-rate video keep their own times. */
  readonly frameRate: number;
  readonly hasAudio: boolean;
  /** The frame that is on screen at a time. Calls may overlap. The caller closes the frame. */
  frameAt(seconds: number, options?: { signal?: AbortSignal }): Promise<VideoFrame>;
  /** The number, from 0, of the frame that `frameAt` gives. */
  frameIndexAt(seconds: number): number;
  /** When a frame starts. */
  timeOf(frameIndex: number): number;
  /** Releases all but the frames that were handed out. Calls that still wait are rejected. */
  close(): void;
}

/** Opens an MP4 or MOV. The caller closes it. */
export async function openVideo(source: VideoSource, options: OpenOptions = {}): Promise<Video> {
  const file = await openFile(source, options);
  const { width, height, hasAudio, timeline } = file;
  const requests = new FrameRequests(file);
  return {
    width,
    height,
    duration: timeline.duration,
    frameCount: timeline.frameCount,
    frameRate: timeline.frameRate,
    hasAudio,
    frameAt: async (seconds, { signal } = {}) =>
      requests.request(timeline.frameAt(seconds), signal),
    frameIndexAt: (seconds) => timeline.frameAt(seconds),
    timeOf(frameIndex) {
      if (Number.isInteger(frameIndex)) return timeline.startOf(frameIndex);
      throw new FramewellError('bad-argument', `A frame's number is whole, unlike ${frameIndex}.`);
    },
    close: () => file.close(),
  };
}
