// The ffmpeg arguments for each kind of output.

import { words } from '../../server/ffmpeg/run.js';

export interface Codec {
  /** The extension of its files. The first codec in `CODECS` with an extension is the default for that extension. */
  extension: string;
  /** Bits per channel of the frames that it takes. */
  depth: 8 | 16;
  args: string[];
  /** The pixel formats without and with alpha. A codec that has only one always uses that one. */
  opaque?: string;
  alpha?: string;
  /** The constant-quality arguments, used unless a bitrate is given. A codec without them takes no bitrate. */
  quality?: string[];
  audio?: string[];
  /** What the width and the height must be multiples of. */
  alignment: [number, number];
}

const AAC = ['-c:a', 'aac', '-b:a', '256k'];
const PCM = ['-c:a', 'pcm_s24le'];
const prores = (profile: string): string[] =>
  words(`-c:v prores_ks -profile:v ${profile} -vendor apl0`);
const mp4 = { extension: '.mp4', audio: AAC, alignment: [2, 2] } satisfies Partial<Codec>;
const mov = {
  extension: '.mov',
  depth: 16,
  audio: PCM,
  alignment: [2, 1],
} satisfies Partial<Codec>;
const png = {
  extension: '.png',
  args: ['-c:v', 'png', '-pred', 'up'],
  alignment: [1, 1],
} satisfies Partial<Codec>;

export const CODECS: Record<string, Codec> = {
  h264: {
    ...mp4,
    depth: 8,
    opaque: 'yuv420p',
    args: ['-c:v', 'libx264', '-profile:v', 'high'],
    quality: ['-crf', '16'],
  },
  hevc: {
    ...mp4,
    depth: 16,
    opaque: 'yuv420p10le',
    // QuickTime plays only this tag.
    args: words('-c:v libx265 -profile:v main10 -tag:v hvc1 -x265-params log-level=error'),
    quality: ['-crf', '18'],
  },
  prores: { ...mov, opaque: 'yuv422p10le', args: prores('hq') },
  prores4444: { ...mov, alpha: 'yuva444p10le', args: prores('4444') },
  cineform: {
    extension: '.mkv',
    depth: 16,
    opaque: 'gbrp12le',
    alpha: 'gbrap12le',
    args: ['-c:v', 'cfhd', '-quality', 'film3+'],
    audio: PCM,
    alignment: [16, 1],
  },
  png: { ...png, depth: 8, opaque: 'rgb24', alpha: 'rgba' },
  png16: { ...png, depth: 16, opaque: 'rgb48be', alpha: 'rgba64be' },
};

/** The names of the ffmpeg encoders that a codec needs. */
export function encodersOf({ args, audio }: Codec): string[] {
  return audio ? [args[1], audio[1]] : [args[1]];
}

/** The frames as the page sends them. */
export interface RawFormat {
  width: number;
  height: number;
  fps: number;
  depth: 8 | 16;
  alpha: boolean;
}

const RAW_PIXEL_FORMATS = { 8: ['rgb24', 'rgba'], 16: ['rgb48le', 'rgba64le'] };

/** ffmpeg's arguments for encoding raw frames from standard input, without the output path. */
export function encodeArguments(raw: RawFormat, codec: Codec, bitrate?: number): string[] {
  const format = (raw.alpha ? codec.alpha : codec.opaque)!;
  const isYuv = format.startsWith('yuv');
  const usesScaler = raw.depth === 16 && (isYuv || codec.depth === 8);
  const colourSpace = isYuv ? 'colorspace=bt709:range=tv' : 'colorspace=gbr:range=pc';
  const filters = [
    usesScaler && toScalersWhite(isYuv ? 'rgb' : 'rgba'),
    isYuv && 'scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp',
    `format=${format}`,
    // A PNG holds sRGB or data, and a colour tag would make viewers convert its values.
    codec.extension !== '.png' && `setparams=color_primaries=bt709:color_trc=bt709:${colourSpace}`,
  ].filter(Boolean);
  return [
    ...['-f', 'rawvideo', '-pixel_format', RAW_PIXEL_FORMATS[raw.depth][Number(raw.alpha)]],
    ...['-video_size', `${raw.width}x${raw.height}`, '-framerate', rateText(raw.fps)],
    ...['-i', 'pipe:0', '-vf', filters.join(), ...codec.args],
    ...(bitrate ? ['-b:v', String(bitrate)] : (codec.quality ?? [])),
  ];
}

/** ffmpeg's scaler treats 65280 as 16-bit white. Unscaled, 65535 would become 943 in 10 bits, where white is 940. */
function toScalersWhite(channels: string): string {
  return `lutrgb=${[...channels].map((channel) => `${channel}=round(val*256/257)`).join(':')}`;
}

function rateText(fps: number): string {
  const ntsc = fps * 1.001;
  return fps % 1 !== 0 && Math.abs(ntsc - Math.round(ntsc)) < 1e-9
    ? `${Math.round(ntsc) * 1000}/1001`
    : String(fps);
}
