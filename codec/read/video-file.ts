import { unlessAborted } from '../abort.js';
import { checkBrowser } from '../check-browser.js';
import { FramewellError } from '../errors.js';
import { unwrap, type Outcome } from '../outcome.js';
import { fileChanged, type ByteSource } from './bytes/byte-source.js';
import { HttpFile, type UrlLocation } from './bytes/http-file.js';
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
  /** Aborts with a coded error when the file is closed or replaced, or the worker is lost. */
  readonly closed: AbortSignal;
  /** A small picture of a frame. The caller closes it. */
  thumbnail(frame: number, height: number): Promise<ImageBitmap>;
  /** The audio's loudest sample, from 0 to 255, in each of `count` equal parts of a stretch. */
  peaks(start: number, end: number, count: number): Promise<Uint8Array>;
  close(): void;
}

/** Says again where a file is, after its address may have expired. */
export type Relocate = () => Promise<RequestOptions & { source: VideoSource }>;

/** The caller closes the file. */
export async function openFile(
  source: VideoSource,
  options: OpenOptions,
  relocate?: Relocate,
): Promise<VideoFile> {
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

  /** A worker that is lost would never answer. */
  const resultOf = async <T>(call: Promise<Outcome<T>>): Promise<T> =>
    unwrap(await unlessAborted(call, closed));

  async function describe(): Promise<VideoFile> {
    if (typeof blobOrUrl === 'string') {
      const renew = relocate && (async () => urlLocationOf(await relocate()));
      const bytes = await urlSource(new HttpFile({ ...options, url: blobOrUrl }, closed, renew));
      link.sources.set(id, closingOnChange(bytes, close));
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
      thumbnail: (frame, height) =>
        resultOf(link.remote.thumbnail(id, timeline.pictures[frame], height)),
      peaks: (start, end, count) => resultOf(link.remote.peaks(id, start, end, count)),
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

/** Nothing more of a replaced file can be trusted, and whoever asks for it next must open it anew. */
function closingOnChange(bytes: ByteSource, close: (reason: unknown) => void): ByteSource {
  return {
    size: bytes.size,
    read: (start, end) =>
      bytes.read(start, end).catch((error: FramewellError) => {
        if (error.code === 'file-changed') close(error);
        throw error;
      }),
  };
}

function urlLocationOf({ source, ...options }: Awaited<ReturnType<Relocate>>): UrlLocation {
  const url = resolve(source);
  if (typeof url === 'string') return { ...options, url };
  throw fileChanged();
}

function resolve(source: VideoSource): Blob | string {
  if (source instanceof Blob) return source;
  const named = source instanceof URL || (typeof source === 'string' && source.trim() !== '');
  const url = named && URL.parse(source, globalThis.document?.baseURI ?? location.href);
  if (url) return url.href;
  throw new FramewellError('bad-argument', 'A video is opened from a URL, a File or a Blob.');
}
