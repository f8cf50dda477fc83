import type { Size } from '../../core/size.js';
import type { VideoAsset } from '../asset/asset.js';
import type { Playback } from '../playback/playback.js';
import type { Canvas } from '../render/renderer.js';

// Stubs that merge with the WebGPU types of either TypeScript 6 or @webgpu/types, since those two clash.
declare global {
  interface GPUDevice {
    label: string;
  }
  interface GPUTexture {
    readonly mipLevelCount: number;
  }
}

/** The moment that a scene is to show. */
export interface Moment extends Size {
  /** The time to show, in seconds. With a shutter it differs between the sub-frames of a frame. */
  time: number;
  /** The number of the frame that this moment belongs to, counted from time 0. */
  frame: number;
  /** That frame's own time, in seconds. */
  frameTime: number;
  fps: number;
  /** Where `time` lies between the simulation's previous tick (0) and its latest (1), for interpolating. */
  between: number;
  /** The movie's `settings`. */
  settings: Readonly<Record<string, unknown>>;
}

/** One of the images that are averaged to make a frame. */
export interface SubFrame extends Moment {
  /** The index of this sub-frame in its frame, from 0. */
  sample: number;
  /** How many sub-frames a frame has. */
  samples: number;
  /** How far to shift the view for anti-aliasing, in output pixels within ±0.5, with y down. */
  jitter: Jitter;
  /** True for the first draw of the render. */
  first: boolean;
  /** True for the first draw after a cut. Drop any history from earlier draws, such as trails. */
  cut: boolean;
}

/** An offset that can be read both as `[x, y]` and as `{ x, y }`. */
export type Jitter = readonly [x: number, y: number] & { readonly x: number; readonly y: number };

/** One step of a scene's simulation. */
export interface Tick {
  /** The step's length, in seconds. */
  dt: number;
  /** The simulation's time once this step is done. */
  time: number;
  /** The step's number, from 1. */
  tick: number;
}

/** What `draw` returns: nothing if it drew on the canvas, an image to use instead, or false if the device is lost. */
export type Drawn = void | boolean | Float32Array | GPUTexture | VideoFrame;

/** The node that players' audio goes to in a movie, or a function that gives the node for each asset. */
export type Routing = AudioNode | ((asset: VideoAsset) => AudioNode | null | undefined);

/** What `renderMovie` renders. Only `canvas` and `draw` are required. */
export interface Scene<State = unknown> {
  /** The canvas that `draw` draws on. */
  readonly canvas: Canvas;
  /** Draws one sub-frame. It is called once every player has its exact frame. */
  draw(subFrame: SubFrame): Drawn | Promise<Drawn>;
  /** Poses the scene and sets players' times, before `draw`. Return `true` or `{ cut: true }` to report a cut. */
  update?(
    moment: Moment,
  ): void | boolean | { cut?: boolean } | Promise<void | boolean | { cut?: boolean }>;
  /** Advances the simulation by one tick. */
  step?(tick: Tick): void | Promise<void>;
  /** The length of a simulation step, in seconds. Default: `1 / 60`. */
  readonly tick?: number;
  /** The times of the scene's cuts. Motion blur never crosses one. */
  readonly cuts?: readonly number[];
  /** Returns the scene's state, for `restore`. */
  snapshot?(): State | Promise<State>;
  /** Restores a snapshot. It is called after the render, and to draw a frame again after a lost device. */
  restore?(state: State): void | Promise<void>;
  /** Builds the host's mixer on the movie's audio context. It may return where players' audio goes. */
  sound?(context: BaseAudioContext): void | Routing | Promise<void | Routing>;
  /** Asks the host to draw at the movie's size. At the end it gets null, for the host's own size again. */
  drawAt?(size: Size | null): unknown;
  /** The device of the textures that `draw` returns. */
  readonly device?: GPUDevice;
  /** True if the pixels are data, such as depth, to be averaged and stored with no colour conversion. Default: `false`. */
  readonly data?: boolean;
  /** The scene's length, where the movie ends unless the options give an `end` or a `duration`. */
  readonly duration?: number;
  /** The scene's players, used unless the options give a `playback`. */
  readonly playback?: Playback;
}
