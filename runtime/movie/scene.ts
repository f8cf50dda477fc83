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

type Awaitable<T> = T | Promise<T>;

/** The moment that a scene is to show. */
export interface Moment extends Size {
  time: number;
  /** The frame that it belongs to, counted from time 0, and that frame's own time. */
  frame: number;
  frameTime: number;
  fps: number;
  /** How far `time` is from the tick before the simulation's last to the last, up to 1. */
  between: number;
  /** The movie's `settings`. */
  settings: Readonly<Record<string, unknown>>;
}

/** One of the pictures that are averaged to a frame. */
export interface SubFrame extends Moment {
  sample: number;
  samples: number;
  /** How far to shift the view: in output pixels, within ±0.5, with y down. */
  jitter: Jitter;
  /** Nothing was drawn before this. */
  first: boolean;
  /** Nothing that was drawn before belongs to this shot. */
  cut: boolean;
}

/** Reads both as `[x, y]` and as `{ x, y }`. */
export type Jitter = readonly [x: number, y: number] & { readonly x: number; readonly y: number };

export interface Tick {
  dt: number;
  /** The simulation's time once this step is done, and its count of steps. */
  time: number;
  tick: number;
}

/** Nothing for the canvas, a picture in its place, or false for a device that is lost. */
export type Drawn = void | boolean | Float32Array | GPUTexture | VideoFrame;

export type Routing = AudioNode | ((asset: VideoAsset) => AudioNode | null | undefined);

/** What a movie is made of. See docs/movies.md. */
export interface Scene<State = unknown> {
  readonly canvas: Canvas;
  draw(subFrame: SubFrame): Awaitable<Drawn>;
  /** Poses the scene and sets players' times. It may report a cut. */
  update?(moment: Moment): Awaitable<void | boolean | { cut?: boolean }>;
  /** Moves the simulation on by one `tick`, which is 1/60 s by default. */
  step?(tick: Tick): Awaitable<void>;
  readonly tick?: number;
  readonly cuts?: readonly number[];
  snapshot?(): Awaitable<State>;
  restore?(state: State): Awaitable<void>;
  /** Builds the host's mixer on the movie's context. It may say where players' sound goes. */
  sound?(context: BaseAudioContext): Awaitable<void | Routing>;
  /** Asks for drawing at the movie's size, and at the end, with null, at the host's own again. */
  drawAt?(size: Size | null): unknown;
  /** The device of the textures that `draw` returns. */
  readonly device?: GPUDevice;
  /** The pictures are data, such as depth, which is averaged and stored with no colour conversion. */
  readonly data?: boolean;
  /** Defaults for the options of the same names. */
  readonly duration?: number;
  readonly playback?: Playback;
}
