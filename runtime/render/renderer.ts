import type { FramewellError } from '../../core/errors.js';

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
/** What a layer can show: a video frame, a bitmap, an `<img>` or a canvas. */
export type LayerSource = VideoFrame | ImageBitmap | HTMLImageElement | Canvas;

/** Red, green and blue in sRGB, from 0 to 1. */
export type Rgb = readonly [number, number, number];
/** Red, green and blue in sRGB, and alpha, each from 0 to 1. */
export type Rgba = readonly [number, number, number, number];

/** A shader's parameters by name. Each is a number, or a list of two to four numbers. */
export type ShaderParams = Readonly<Record<string, number | readonly number[]>>;

/** A WGSL function that `renderer.compile` has checked, for use as a layer's `shader`. */
export interface Shader {
  /** The WGSL source. */
  readonly code: string;
  /** The parameters, with the values that apply where a layer does not override them. */
  readonly params: ShaderParams;
}

/** One image for a renderer to draw. Positions and lengths are in canvas pixels, from the top left corner. */
export interface Layer {
  /** What to draw. With `null` the layer is skipped, so a player's `frame` can be passed as it is. */
  source: LayerSource | null;
  /** The position of the layer's left edge. Default: `0`. */
  x?: number;
  /** The position of the layer's top edge. Default: `0`. */
  y?: number;
  /** The width to draw it at. A negative width mirrors the layer. Default: the canvas's width. */
  width?: number;
  /** The height to draw it at. A negative height flips the layer upside down. Default: the canvas's height. */
  height?: number;
  /** The rotation about the layer's centre, in radians clockwise. Default: `0`. */
  rotation?: number;
  /** Factors that the red, green and blue of each pixel are multiplied by. Default: `[1, 1, 1]`. */
  tint?: Rgb;
  /** The layer's opacity, from 0 to 1. Default: `1`. */
  alpha?: number;
  /** A shader from `renderer.compile` to draw the layer with. It needs WebGPU. */
  shader?: Shader;
  /** Values for the shader's parameters. Default: the values that the shader was compiled with. */
  params?: ShaderParams;
}

/** Draws layers of video, images and canvases onto a canvas. `createRenderer` makes one. */
export interface Renderer {
  /** Which API it draws with. Only `'webgpu'` has shaders. */
  readonly kind: 'webgpu' | '2d';
  /**
   * Clears the canvas to `background`, or to transparent, and draws the layers with the first at the back. Sources may
   * be closed as soon as it returns. Returns false, and draws nothing, while a lost device is being replaced.
   */
  draw(layers: readonly Layer[], background?: Rgba): boolean;
  /** Compiles a WGSL function `fn shade(uv: vec2f) -> vec4f`. `params` declares its parameters and their values. */
  compile(code: string, params?: ShaderParams): Promise<Shader>;
  /** Frees the renderer's resources. After this it draws nothing. */
  close(): void;
}

export interface RendererOptions {
  /** The host's own device to draw with. The renderer never destroys it. Default: a device of the renderer's own. */
  device?: GPUDevice;
  /** `'2d'` draws without WebGPU even where there is an adapter. Default: WebGPU if it is available. */
  kind?: '2d';
  /** Corrects video's blue where there is no GPU, which slows drawing. Default: only during a movie or an export. */
  exactColours?: boolean;
  /** Called when a lost device or context has been replaced. The canvas is then blank, so draw again. */
  onRestored?(): void;
  /** Called when a lost device could not be replaced. */
  onError?(error: FramewellError): void;
}

export const TRANSPARENT: Rgba = [0, 0, 0, 0];
