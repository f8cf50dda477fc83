export type { Limits } from './limits.js';
export type { Log, LogFields } from './log.js';
export type { VideoInfo, VideoPage, VideoRecord, VideoState } from '../core/video-record.js';
export { createVideoServer, type VideoServer, type VideoServerOptions } from './video-server.js';
export { createVideoWorker, type VideoWorker, type VideoWorkerOptions } from './video-worker.js';
