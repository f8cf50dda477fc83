import type { Size } from '../../core/size.js';
import type { YuvColour } from '../colour.js';

export type Container = 'mp4' | 'mkv';

export const MIME_TYPES: Record<Container, string> = { mp4: 'video/mp4', mkv: 'video/x-matroska' };

/** The settings of a take, a movie or an export that is to be written. */
export interface WritePlan extends Size {
  kind: 'take' | 'movie' | 'export';
  name: string;
  /** One file is made for each container, from the same encoded packets. */
  containers: Container[];
  fps: number;
  bitrate: number;
  /** The video track's ticks per second, if its frames are not all `1 / fps` long. */
  timescale?: number;
  /** What an export's bitrate falls to once it has encoded for a while without copying. */
  sustainedBitrate?: number;
  /** An export's colour space. Takes and movies are BT.709. */
  colour?: YuvColour;
  /** The sample rate of the stereo audio track. Undefined if there is no audio. */
  sampleRate?: number;
  /** Whether frames that say they are BT.709 I420 are really BT.601. */
  mislabelled?: boolean;
  /** Whether a mouse pointer is drawn in. It may move while the picture stays the same. */
  pointer?: boolean;
  /** Whether the stored file expires by itself once it is finished, as a movie does unless the host keeps it. */
  temporary?: boolean;
  /** The size limit for each file. */
  maxBytes?: number;
}

/** Whether what is written must outlive a crash. Part of an export is of no use, so that is never recovered. */
export const isDurable = ({ kind }: WritePlan): boolean => kind !== 'export';

/** The codecs that were chosen for a plan. */
export interface Codecs {
  /** The video codec. */
  codec: 'h264' | 'vp9';
  /** Whether the video is encoded in hardware. */
  hardware: boolean;
  /** The audio codec, or null if there is no audio. */
  sound: 'aac' | 'opus' | null;
}

/** Where the pixels of a take or a movie are converted and averaged. */
export type Processor = 'gpu' | 'cpu';

/** 10 Mbit/s at 1080p60. Half the frame rate needs two thirds of that, because its frames differ more. */
export function bitrateFor({ width, height }: Size, fps: number): number {
  const bitrate = 10e6 * ((width * height) / (1920 * 1080)) * (fps / 60) ** 0.6;
  return Math.round(Math.max(bitrate, 1e6));
}
