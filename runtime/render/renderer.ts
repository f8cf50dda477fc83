import type { FramewellError } from '../../core/errors.js';

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type LayerSource = VideoFrame | ImageBitmap | HTMLImageElement | Canvas;

/** Red, green and blue in sRGB, from 0 to 1. */
export type Rgb = readonly [number, number, number];
export type Rgba = readonly [number, number, number, number];

/** A shader's parameters: each a number, or a list of two to four. */
export type ShaderParams = Readonly<Record<string, number | readonly number[]>>;

/** A checked WGSL function, from `renderer.compile`. */
export interface Shader {
  readonly code: string;
  readonly params: ShaderParams;
}

/** Lengths are in the canvas's pixels, from its top left corner. */
export interface Layer {
  /** A layer without one is left out, so a player's `frame` can be passed as it is. */
  source: LayerSource | null;
  x?: number;
  y?: number;
  /** The canvas's by default. A negative length mirrors the layer. */
  width?: number;
  height?: number;
  /** Radians clockwise about the layer's centre. */
  rotation?: number;
  /** Multiplies the colours. */
  tint?: Rgb;
  alpha?: number;
  shader?: Shader;
  /** Overrides the values that the shader was compiled with. */
  params?: ShaderParams;
}

export interface Renderer {
  readonly kind: 'webgpu' | '2d';
  /**
   * Replaces the canvas's picture with the layers, the first at the back. Sources may be closed
   * as soon as it returns. Returns false, having drawn nothing, while a lost device is replaced.
   */
  draw(layers: readonly Layer[], background?: Rgba): boolean;
  /** Checks a WGSL function `fn shade(uv: vec2f) -> vec4f`. See docs/renderer.md. */
  compile(code: string, params?: ShaderParams): Promise<Shader>;
  close(): void;
}

export interface RendererOptions {
  /** The host's device. The renderer never destroys it. */
  device?: GPUDevice;
  /** `'2d'` draws without WebGPU even where there is an adapter. */
  kind?: '2d';
  /** A lost device has been replaced and the canvas is blank: draw again. */
  onRestored?(): void;
  /** A lost device could not be replaced. */
  onError?(error: FramewellError): void;
}

export const TRANSPARENT: Rgba = [0, 0, 0, 0];
