import { unlessAborted } from '../abort.js';
import { checkBrowser } from '../check-browser.js';
import { FramewellError } from '../errors.js';
import { unwrap } from '../outcome.js';
import type { RequestOptions } from './bytes/request.js';
import { urlSource } from './bytes/url-source.js';
import { FrameStore } from './frames/frame-store.js';
import { SoundStore } from './sound/sound-store.js';
import { Timeline } from './timeline.js';
import { newId, WorkerLink } from './worker-link.js';

export type VideoSource = string | URL | Blob;

export interface OpenOptions extends RequestOptions {
  /** Gives up opening. It has no effect once the video is open. */
  signal?: AbortSignal;
}

/** The page's side of a file that is open in the worker. Cursors read frames from it. */
export interface VideoFile {
  readonly id: number;
  readonly link: WorkerLink;
  readonly width: number;
  readonly height: number;
  readonly hasAudio: boolean;
  readonly timeline: Timeline;
  readonly store: FrameStore;
  readonly sound: SoundStore;
  /** Aborts with a coded error when the file is closed or the worker is lost. */
  readonly closed: AbortSignal;
  close(): void;
}

/** The caller closes the file. */
export async function openFile(source: VideoSource, options: OpenOptions): Promise<VideoFile> {
  checkBrowser('decode');
  const blobOrUrl = resolve(source);
  options.signal?.throwIfAborted();

  const id = newId();
  const link = WorkerLink.acquire();
  const closer = new AbortController();
  const closed = closer.signal;
  const close = (reason: unknown): void => closer.abort(reason);
  link.ended.addEventListener('abort', () => close(link.ended.reason), { signal: closed });
  closed.addEventListener('abort', () => link.release(id));

  async function describe(): Promise<VideoFile> {
    if (typeof blobOrUrl === 'string') {
      link.sources.set(id, await urlSource(blobOrUrl, options, closed));
    }
    const file = link.sources.get(id)?.size ?? (blobOrUrl as Blob);
    const { timeline, ...facts } = unwrap(await link.remote.open(id, file));
    // Closed while the worker was still reading the index.
    if (closed.aborted) void link.remote.close(id);
    const store = new FrameStore(facts.width * facts.height);
    const sound = new SoundStore(link, id);
    closed.addEventListener('abort', () => [store, sound].forEach((kept) => kept.clear()));
    return {
      ...facts,
      id,
      link,
      store,
      sound,
      closed,
      timeline: new Timeline(timeline),
      close: () => close(new FramewellError('closed', 'The video is closed. Open it again.')),
    };
  }

  try {
    const stop = options.signal ? AbortSignal.any([options.signal, closed]) : closed;
    return await unlessAborted(describe(), stop);
  } catch (error) {
    close(error);
    throw error;
  }
}

function resolve(source: VideoSource): Blob | string {
  if (source instanceof Blob) return source;
  const named = source instanceof URL || (typeof source === 'string' && source.trim() !== '');
  const url = named && URL.parse(source, globalThis.document?.baseURI ?? location.href);
  if (url) return url.href;
  throw new FramewellError('bad-argument', 'A video is opened from a URL, a File or a Blob.');
}
