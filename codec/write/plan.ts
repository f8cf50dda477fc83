import type { Size } from '../../core/size.js';

export type Container = 'mp4' | 'mkv';

export const MIME_TYPES: Record<Container, string> = { mp4: 'video/mp4', mkv: 'video/x-matroska' };

/** What a take or a movie is to become. */
export interface WritePlan extends Size {
  kind: 'take' | 'movie';
  name: string;
  /** One file is made of each, from the same encoded packets. */
  containers: Container[];
  fps: number;
  bitrate: number;
  /** Of the stereo sound. Undefined for none. */
  sampleRate?: number;
  /** Whether frames that say they are BT.709 I420 are really BT.601. */
  mislabelled?: boolean;
  /** Whether a pointer is drawn in, which may move while the picture stands. */
  pointer?: boolean;
  /** Whether it expires by itself once it is made, as a movie does unless it is kept. */
  temporary?: boolean;
  /** Of one file. */
  maxBytes?: number;
}

/** What the encoders have made of a plan. */
export interface Codecs {
  codec: 'h264' | 'vp9';
  hardware: boolean;
  sound: 'aac' | 'opus' | null;
}

/** Where pixels are worked on. By default the GPU, if it is a real one. */
export type Processor = 'gpu' | 'cpu';

/** 10 Mbit/s at 1080p60. Frames that are further apart differ more, so half the rate needs two thirds. */
export function bitrateFor({ width, height }: Size, fps: number): number {
  const bitrate = 10e6 * ((width * height) / (1920 * 1080)) * (fps / 60) ** 0.6;
  return Math.round(Math.max(bitrate, 1e6));
}
