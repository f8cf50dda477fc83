export * from './video-tab/index.js';
