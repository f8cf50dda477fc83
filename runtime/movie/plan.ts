import { FramewellError } from '../../core/errors.js';
import type { Size } from '../../core/size.js';
import { oneOf, refuse, wholeWithin, within } from '../../core/option-checks.js';
import { HEIGHTS, LARGEST } from '../capture/take-size.js';
import type { Scene } from './scene.js';

/** The options that decide a movie's pixels. */
export interface FrameOptions {
  /** From 1 to 120, and 24 by default. 29.97 and its kin stand for their exact rates. */
  fps?: number;
  /** At 16:9. Without this or a width and height, the canvas's size. */
  resolution?: keyof typeof HEIGHTS;
  width?: number;
  height?: number;
  /** For a canvas of another size: an `'error'`, by default, to `'fit'` it, or to `'use'` its size. */
  wrongSize?: 'error' | 'fit' | 'use';
  start?: number;
  end?: number;
  duration?: number;
  /** Frames before the start that are drawn and not written. */
  warmUp?: number;
  /** For each frame. 8 by default. */
  samples?: number;
  /** The part of a frame for which the shutter is open. 0 by default. */
  shutter?: number;
  /** What the shutter does at the frame's time. `'centred'` by default. */
  shutterPhase?: 'centred' | 'opening' | 'closing';
  /** With a shutter, `samples` is multiplied by this. */
  shutterSamples?: number;
  /** Passed on to the scene. */
  settings?: Record<string, unknown>;
}

/** Options that a plan does not keep, because they become its size, its frame range and its `samples`. */
type ResolvedAway = 'resolution' | 'start' | 'end' | 'duration' | 'shutterSamples';

export interface MoviePlan extends Required<Omit<FrameOptions, ResolvedAway>> {
  /** Counted from time 0. */
  firstFrame: number;
  frames: number;
}

const NTSC_RATES = [24, 30, 48, 60, 120].map((rate) => (rate * 1000) / 1001);
const DAY = 86_400;
const SHUTTER_PHASES = ['centred', 'opening', 'closing'] as const;
const SIZE_RULES = ['error', 'fit', 'use'] as const;

/** Checks the options, and works out the frames that they mean for a scene. */
export function planMovie(
  scene: Pick<Scene, 'canvas' | 'duration'>,
  options: FrameOptions,
): MoviePlan {
  const { warmUp = 0, samples = 8, shutter = 0, shutterSamples = 1, settings = {} } = options;
  const asked = within('fps', options.fps ?? 24, 1, 120);
  const fps = NTSC_RATES.find((rate) => Math.abs(rate - asked) < 0.005) ?? asked;
  const wrongSize = oneOf('wrongSize', options.wrongSize ?? 'error', SIZE_RULES);
  const size = sizeIn(options);
  const { width, height } = size && wrongSize !== 'use' ? size : scene.canvas;
  wholeWithin('shutterSamples', shutterSamples, 1, 256);
  return {
    width: wholeWithin('width', width, 1, LARGEST.width),
    height: wholeWithin('height', height, 1, LARGEST.height),
    fps,
    ...rangeIn(options, scene.duration, fps),
    wrongSize,
    warmUp: wholeWithin('warmUp', warmUp, 0, 10_000),
    samples: wholeWithin('samples', samples, 1, 1024) * (shutter > 0 ? shutterSamples : 1),
    shutter: within('shutter', shutter, 0, 1),
    shutterPhase: oneOf('shutterPhase', options.shutterPhase ?? 'centred', SHUTTER_PHASES),
    settings,
  };
}

function sizeIn({ resolution, width, height }: FrameOptions): Size | undefined {
  if (width === undefined && height === undefined) {
    if (resolution === undefined) return undefined;
    const lines =
      HEIGHTS[oneOf('resolution', resolution, Object.keys(HEIGHTS) as (keyof typeof HEIGHTS)[])];
    return { width: (lines * 16) / 9, height: lines };
  }
  if (width !== undefined && height !== undefined && resolution === undefined)
    return { width, height };
  const message = 'Give either a resolution, or both a width and a height.';
  throw new FramewellError('bad-argument', message);
}

function rangeIn(
  options: FrameOptions,
  sceneDuration: number | undefined,
  fps: number,
): Pick<MoviePlan, 'firstFrame' | 'frames'> {
  const { start = 0, duration } = options;
  if (duration !== undefined && options.end !== undefined) {
    throw new FramewellError('bad-argument', 'Give either an end or a duration, not both.');
  }
  within('start', start, 0, DAY);
  const end =
    duration === undefined
      ? (options.end ?? sceneDuration)
      : start + within('duration', duration, 0, DAY);
  if (end === undefined)
    throw new FramewellError('bad-argument', 'A movie needs a duration or an end.');
  const firstFrame = Math.round(start * fps);
  const frames = Math.round(within('end', end, 0, DAY) * fps) - firstFrame;
  return frames > 0
    ? { firstFrame, frames }
    : refuse('The end', `at least a frame after the start, ${start}`, end);
}
