import { FramewellError } from '../../core/errors.js';
import type { VideoInfo } from '../../core/video-record.js';
import type { Limits } from '../limits.js';
import { chooseRate, perSecond, type Rate } from './frame-rate.js';
import { geometryOf, type Geometry } from './geometry.js';
import { fraction, type PacketTimes, type Probe } from './probe.js';
import type { ProbedStream } from './probed-stream.js';

export const GOP_FRAMES = 15;
/** If the audio runs more than this many seconds past either end of the video, the first or last frame is held. */
const OVERHANG = 0.5;
/** A packet duration below this counts as unknown: MediaRecorder gives every frame a duration of 1 ms. */
const UNKNOWN_LENGTH = 0.0015;
/** The relative cost of each kind of work, where encoding one pixel costs 1. */
const EFFORT = { decodedPixel: 0.1, frame: 20_000, audioSecond: 500_000 };

/** How a source will be converted, and what the result will be. */
export interface ConversionPlan {
  info: VideoInfo;
  rate: Rate;
  frames: number;
  /** The source's time that becomes 0. */
  origin: number;
  /** How many seconds later the decoder's timestamps are than the packets'. */
  delay: number;
  /** Whether frames are timed by counting them, because the file's timestamps do not give their display order. */
  counted: boolean;
  geometry: Geometry;
  /** The decoder's options. */
  decoding: string[];
  /** Whether the source is already in the output format, so that its packets can be copied. */
  conforms: boolean;
  /** Roughly how much work it is, as a number of pixels to encode. */
  effort: number;
}

export function checkPixels({ width, height }: ProbedStream, { pixels }: Limits): void {
  if (width * height <= pixels) return;
  const message = `The picture is ${width}×${height}, above the limit of ${pixels.toLocaleString('en')} pixels.`;
  throw new FramewellError('too-large', message);
}

export function planConversion(probe: Probe, limits: Limits): ConversionPlan {
  const { video, videoPackets, audioPackets } = probe;
  const firstKey = Math.max(
    0,
    videoPackets.findIndex(({ key }) => key),
  );
  const shown = videoPackets
    .slice(firstKey)
    .filter(({ hidden }) => !hidden)
    .sort((a, b) => a.time - b.time);
  if (shown.length === 0)
    throw new FramewellError('no-picture', 'The file has no picture that can be shown.');

  // For a GIF with a single frame, ffmpeg 9 reports the time base as the frame rate.
  const isLone = probe.format === 'gif' && shown.length === 1;
  const declared: Rate = isLone
    ? [10, 1]
    : (video.r_frame_rate.split('/').map(Number) as [number, number]);
  // AVI has no presentation times and MPEG program streams only some, and ffmpeg's guesses repeat and skip.
  const spanned = (shown.at(-1)!.time - shown[0].time) * perSecond(declared) + 1;
  const isUnstamped =
    shown.some(({ stamped }) => !stamped) && Math.abs(spanned - shown.length) < 2.5;
  const times = shown.map(({ time }, n) =>
    isUnstamped ? shown[0].time + n / perSecond(declared) : time,
  );
  const { rate, steady } = chooseRate(times, declared, fraction(video.time_base));
  const frame = 1 / perSecond(rate);
  // Programs that mux a raw stream give its B-frames timestamps in decode order.
  const lacksOrder =
    Boolean(video.has_b_frames) &&
    videoPackets.every(({ time, hidden }, n) => !hidden && !(time < videoPackets[n - 1]?.time));
  const counted = isUnstamped || (lacksOrder && steady);
  const last = shown.at(-1)!;
  const videoSpan = {
    start: times[0],
    end: times.at(-1)! + (last.duration > UNKNOWN_LENGTH ? last.duration : frame),
  };
  const audioSpan = spanOf(audioPackets.filter(({ hidden }) => !hidden));

  const origin =
    audioSpan && audioSpan.start < videoSpan.start - OVERHANG ? audioSpan.start : videoSpan.start;
  const end = audioSpan && audioSpan.end > videoSpan.end + OVERHANG ? audioSpan.end : videoSpan.end;
  if (end - origin > limits.seconds) {
    const message = `The video lasts ${Math.round(end - origin)} s, above the limit of ${limits.seconds} s.`;
    throw new FramewellError('too-large', message);
  }
  const frames = Math.max(1, Math.round((end - origin) / frame));

  const geometry = geometryOf(probe);
  const { size } = geometry;
  const info = {
    ...size,
    duration: frames * frame,
    frameRate: perSecond(rate),
    hasAudio: audioSpan !== undefined,
    hasAlpha: false,
  };
  const untouched =
    steady &&
    frames === videoPackets.length &&
    Math.abs(videoSpan.start) < 0.001 &&
    origin === videoSpan.start;
  const conforms =
    untouched &&
    !(lacksOrder && frames > 2) &&
    !probe.alpha &&
    size.width === video.width &&
    size.height === video.height &&
    isInFormat(probe, frame);
  // A raw H.264 or HEVC stream has no timestamps at all, and ffmpeg numbers its frames from 0.
  const delay =
    videoPackets[firstKey].stamped || /^(h264|hevc)$/.test(probe.format)
      ? 0
      : (video.has_b_frames ?? 0) * frame;
  // Without `-strict`, the H.264 decoder guesses the reordering depth, and drops a frame if it guesses too low. But
  // `-strict` changes the decoder's delay, which would shift a stream that has no timestamps.
  const mayBeStrict = video.codec_name === 'h264' && videoPackets[firstKey].stamped;
  const decoding = mayBeStrict ? ['-strict:v', 'strict'] : [];
  const effort =
    videoPackets.length * video.width * video.height * EFFORT.decodedPixel +
    (conforms ? 0 : frames * (size.width * size.height + EFFORT.frame)) +
    (conforms || !audioSpan ? 0 : info.duration * EFFORT.audioSecond);
  return { info, rate, frames, origin, delay, counted, geometry, decoding, conforms, effort };
}

function spanOf(packets: PacketTimes[]): { start: number; end: number } | undefined {
  if (packets.length === 0) return undefined;
  return {
    start: packets[0].time,
    end: packets.reduce((end, { time, duration }) => Math.max(end, time + duration), -Infinity),
  };
}

function isInFormat({ format, video, audio, videoPackets }: Probe, frame: number): boolean {
  const tags = [video.color_space, video.color_primaries, video.color_transfer];
  // In a closed GOP, no frame is shown before its keyframe.
  const grouped = videoPackets.every(
    ({ key, time, hidden }, n) =>
      !hidden &&
      key === (n % GOP_FRAMES === 0) &&
      time >= videoPackets[n - (n % GOP_FRAMES)].time &&
      Math.abs(time - Math.round(time / frame) * frame) < 1e-5,
  );
  return (
    format.startsWith('mov') &&
    video.codec_name === 'h264' &&
    video.pix_fmt === 'yuv420p' &&
    video.color_range === 'tv' &&
    video.field_order === 'progressive' &&
    video.side_data_list === undefined &&
    tags.every((tag) => tag === 'bt709') &&
    grouped &&
    (!audio || (audio.codec_name === 'aac' && audio.channels! <= 2))
  );
}
