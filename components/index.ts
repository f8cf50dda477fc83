export * from './video-tab/index.js';
export * from './video-picker/index.js';
export * from './video-recorder/index.js';
