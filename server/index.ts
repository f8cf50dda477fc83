import { checkFfmpeg } from './convert/ffmpeg.js';
import { checkAccessOptions } from './http/access.js';
import { createHandler, type Handler, type HandlerOptions } from './http/handler.js';
import { limitsWith, type Limits } from './limits.js';
import { FolderStore } from './store/folder-store.js';
import { Videos } from './videos.js';

export type { Limits } from './limits.js';
export type { VideoInfo, VideoPage, VideoRecord, VideoState } from './record.js';

export interface VideoServerOptions extends Partial<HandlerOptions> {
  /** The folder that holds all videos. It is created if need be. */
  data: string;
  limits?: Partial<Limits>;
  /** How many threads a conversion uses. All cores but one by default. */
  threads?: number;
}

export interface VideoServer extends Handler {
  /** Stops the running conversion, which starts again next time, and gives the folder back. */
  close(): Promise<void>;
}

/** A request handler that takes uploads, converts them to the one format and serves them. */
export function createVideoServer(options: VideoServerOptions): VideoServer {
  const { data, threads, log = console.log } = options;
  const limits = limitsWith(options.limits);
  checkAccessOptions(options);
  checkFfmpeg();
  const videos = new Videos(new FolderStore(data, log), { limits, threads, log });
  return Object.assign(createHandler(videos, { ...options, log }), { close: () => videos.close() });
}
