export { FramewellError, type ErrorCode } from '../codec/errors.js';
export { openVideo, type Video } from '../codec/read/open-video.js';
export { configure, type Settings } from '../codec/read/settings.js';
export { usage, type Usage } from '../codec/read/usage.js';
export type { OpenOptions, VideoSource } from '../codec/read/video-file.js';

export { createRenderer } from './render/create-renderer.js';
export { fitInside } from './render/layers.js';
export type { Layer, LayerSource, Renderer, RendererOptions } from './render/renderer.js';
export type { Rgb, Rgba, Shader, ShaderParams } from './render/renderer.js';
