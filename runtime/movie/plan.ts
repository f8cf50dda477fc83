import { badArgument } from '../../core/errors.js';
import { oneOf, refuse, wholeWithin, within } from '../../core/option-checks.js';
import type { Size } from '../../core/size.js';
import { HEIGHTS, LARGEST } from '../../core/take-size.js';
import { DAY, exactRate } from '../../core/time.js';
import type { Scene } from './scene.js';

/** The options that decide a movie's pixels. */
export interface FrameOptions {
  /** From 1 to 120. NTSC rates such as 29.97 stand for their exact values, such as 30000/1001. Default: `24`. */
  fps?: number;
  /** A 16:9 size. Give either this or both `width` and `height`. Default: the canvas's size. */
  resolution?: keyof typeof HEIGHTS;
  width?: number;
  height?: number;
  /** If the canvas has another size: `'error'` fails, `'fit'` scales it, and `'use'` takes its size. Default: `'error'`. */
  wrongSize?: 'error' | 'fit' | 'use';
  /** The scene's time at which the movie starts. Default: `0`. */
  start?: number;
  /** The scene's time at which the movie ends. Default: the scene's `duration`. */
  end?: number;
  /** The movie's length, as an alternative to `end`. */
  duration?: number;
  /** How many frames before `start` are drawn but not written, for effects that build up over time. Default: `0`. */
  warmUp?: number;
  /** How many sub-frames are averaged for each frame, for anti-aliasing and motion blur. Default: `8`. */
  samples?: number;
  /** The fraction of a frame's duration that the shutter is open, for motion blur. 0.5 is 180°. Default: `0`. */
  shutter?: number;
  /** Whether the shutter is centred on the frame's time, opens at it or closes at it. Default: `'centred'`. */
  shutterPhase?: 'centred' | 'opening' | 'closing';
  /** Multiplies `samples` when `shutter` is above 0. Default: `1`. */
  shutterSamples?: number;
  /** Any values of your own, which the scene gets as `settings`. Default: `{}`. */
  settings?: Record<string, unknown>;
}

/** Options that a plan does not keep, because they become its size, its frame range and its `samples`. */
type ResolvedAway = 'resolution' | 'start' | 'end' | 'duration' | 'shutterSamples';

/** A movie's options with the defaults filled in. Its `samples` has been multiplied by `shutterSamples`. */
export interface MoviePlan extends Required<Omit<FrameOptions, ResolvedAway>> {
  /** The number of the movie's first frame, counted from the scene's time 0. */
  firstFrame: number;
  /** How many frames the movie has. */
  frames: number;
}

const SHUTTER_PHASES = ['centred', 'opening', 'closing'] as const;
const SIZE_RULES = ['error', 'fit', 'use'] as const;

/** Checks a movie's options, and works out its size, frame rate and frame range without rendering it. */
export function planMovie(
  scene: Pick<Scene, 'canvas' | 'duration'>,
  options: FrameOptions,
): MoviePlan {
  const { warmUp = 0, samples = 8, shutter = 0, shutterSamples = 1, settings = {} } = options;
  const fps = exactRate(within('fps', options.fps ?? 24, 1, 120));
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
  throw badArgument('Give either a resolution, or both a width and a height.');
}

function rangeIn(
  options: FrameOptions,
  sceneDuration: number | undefined,
  fps: number,
): Pick<MoviePlan, 'firstFrame' | 'frames'> {
  const { start = 0, duration } = options;
  if (duration !== undefined && options.end !== undefined)
    throw badArgument('Give either an end or a duration, not both.');
  within('start', start, 0, DAY);
  const end =
    duration === undefined
      ? (options.end ?? sceneDuration)
      : start + within('duration', duration, 0, DAY);
  if (end === undefined) throw badArgument('A movie needs a duration or an end.');
  const firstFrame = Math.round(start * fps);
  const frames = Math.round(within('end', end, 0, DAY) * fps) - firstFrame;
  return frames > 0
    ? { firstFrame, frames }
    : refuse('The end', `at least a frame after the start, ${start}`, end);
}
