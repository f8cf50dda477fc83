import type { Codecs, WritePlan } from '../plan.js';

export type PicturePlan = Pick<WritePlan, 'width' | 'height' | 'fps' | 'bitrate'>;

export interface Candidate extends Pick<Codecs, 'codec' | 'hardware'> {
  config: VideoEncoderConfig;
}

/** A level, and the most that it allows: area a second, area of a picture, and Mbit/s. */
type Level = [level: number, areaRate: number, area: number, megabits: number];

// ITU-T H.264, table A-1. Areas are in macroblocks.
const H264_LEVELS: Level[] = [
  [30, 40_500, 1620, 10],
  [31, 108_000, 3600, 14],
  [32, 216_000, 5120, 20],
  [40, 245_760, 8192, 20],
  [41, 245_760, 8192, 50],
  [42, 522_240, 8704, 50],
  [50, 589_824, 22_080, 135],
  [51, 983_040, 36_864, 240],
  [52, 2_073_600, 36_864, 240],
  [60, 4_177_920, 139_264, 240],
];

// The WebM project's VP9 levels. Areas are in pixels.
const VP9_LEVELS: Level[] = [
  [31, 36_864_000, 983_040, 12],
  [40, 83_558_400, 2_228_224, 18],
  [41, 160_432_128, 2_228_224, 30],
  [50, 311_951_360, 8_912_896, 60],
  [51, 588_251_136, 8_912_896, 120],
  [52, 1_176_502_272, 8_912_896, 180],
];

/** High, Main and Constrained Baseline. */
const H264_PROFILES = ['6400', '4d00', '42e0'];

/** The encoders to try, best first. */
export function candidatesFor(plan: PicturePlan): Candidate[] {
  const { width, height, fps, bitrate } = plan;
  const candidate = (codec: Codecs['codec'], name: string, hardware: boolean): Candidate => ({
    codec,
    hardware,
    config: {
      codec: name,
      width,
      height,
      bitrate,
      framerate: fps,
      hardwareAcceleration: hardware ? 'prefer-hardware' : 'prefer-software',
      // In real-time mode an encoder may drop frames without saying so.
      latencyMode: 'quality',
    },
  });
  const h264Level = levelFor(H264_LEVELS, 16, plan).toString(16);
  const vp9 = `vp09.00.${levelFor(VP9_LEVELS, 1, plan)}.08.01.01.01.01.00`;
  return [
    ...[true, false].flatMap((hardware) =>
      H264_PROFILES.map((profile) => candidate('h264', `avc1.${profile}${h264Level}`, hardware)),
    ),
    ...[true, false].map((hardware) => candidate('vp9', vp9, hardware)),
  ];
}

function levelFor(levels: Level[], unit: number, plan: PicturePlan): number {
  const [across, down] = [plan.width, plan.height].map((side) => Math.ceil(side / unit));
  const fits = ([, areaRate, area, megabits]: Level): boolean =>
    across * down * plan.fps <= areaRate &&
    across * down <= area &&
    Math.max(across, down) ** 2 <= 8 * area &&
    plan.bitrate <= megabits * 1e6;
  return (levels.find(fits) ?? levels.at(-1)!)[0];
}
