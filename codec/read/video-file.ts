import { createEndpoint } from 'comlink';
import { unlessAborted } from '../../core/abort.js';
import { FramewellError } from '../../core/errors.js';
import { checkBrowser } from '../check-browser.js';
import { AudioStore } from './audio/audio-store.js';
import { Peaks } from './audio/peaks.js';
import { fileChanged, type ByteSource } from './bytes/byte-source.js';
import { HttpFile, type UrlLocation } from './bytes/http-file.js';
import { resolveSource, type FileLocation, type VideoSource } from './bytes/open-bytes.js';
import type { RequestOptions } from './bytes/request.js';
import { urlSource } from './bytes/url-source.js';
import { DecodeWorker, newId } from './decode-worker.js';
import { FrameStore } from './frame-store.js';
import { PreviewStore } from './preview/preview-store.js';
import { ThumbnailRequests } from './preview/thumbnails.js';
import type { VideoDescription } from './protocol.js';
import { Timeline } from './timeline.js';

export type { VideoSource };

export interface OpenFileOptions extends RequestOptions {
  /** Gives up opening. It has no effect once the video is open. */
  signal?: AbortSignal;
}

/** The page's side of a file that is open in the worker. Cursors read frames from it. */
export interface VideoFile extends Readonly<Omit<VideoDescription, 'loss' | 'timeline'>> {
  readonly id: number;
  readonly worker: DecodeWorker;

  readonly warning?: string;
  readonly timeline: Timeline;
  readonly store: FrameStore;
  readonly previews: PreviewStore;
  readonly thumbnails: ThumbnailRequests;
  readonly audio: AudioStore;
  readonly peaks: Peaks;
  /** Aborts with a coded error when the file is closed or replaced, or the worker is lost. */
  readonly closed: AbortSignal;
  close(): void;
}

/** Says again where a file is, after its address may have expired. */
export type Relocate = () => Promise<FileLocation>;

/** The caller closes the file. */
export async function openFile(
  source: VideoSource,
  options: OpenFileOptions,
  relocate?: Relocate,
): Promise<VideoFile> {
  checkBrowser('decode');
  const blobOrUrl = resolveSource(source);
  options.signal?.throwIfAborted();

  const id = newId();
  const closer = new AbortController();
  const closed = closer.signal;
  const close = (reason: unknown): void => closer.abort(reason);

  async function openUrl(url: string): Promise<ByteSource> {
    const renew = relocate && (async () => urlLocationOf(await relocate()));
    return closingOnChange(
      await urlSource(new HttpFile({ ...options, url }, closed, renew)),
      close,
    );
  }

  async function describe(): Promise<VideoFile> {
    // The first request is on its way while the worker starts.
    const opening = typeof blobOrUrl === 'string' ? openUrl(blobOrUrl) : undefined;
    opening?.catch(close);
    const worker = DecodeWorker.acquire();
    worker.ended.addEventListener('abort', () => close(worker.ended.reason), { signal: closed });
    closed.addEventListener('abort', () => worker.release(id));

    const bytes = await opening;
    closed.throwIfAborted();
    if (bytes) worker.sources.set(id, bytes);
    const description = await openInWorker(worker, id, bytes?.size ?? (blobOrUrl as Blob), closed);
    closed.throwIfAborted();
    return { ...partsOf(description, worker, id, closed), close: () => close(videoClosed()) };
  }

  try {
    return await unlessAborted(describe(), options.signal, closed);
  } catch (error) {
    close(error);
    throw error;
  }
}

async function openInWorker(
  worker: DecodeWorker,
  id: number,
  file: Blob | number,
  closed: AbortSignal,
): Promise<VideoDescription> {
  const { remote } = worker;
  const opened = await worker.reply<VideoDescription | 'matroska'>(remote.open(id, file));
  if (opened !== 'matroska') return opened;
  const { readMatroska } = await import('./matroska/read-matroska.js').catch((cause: unknown) => {
    const message = 'The code that reads WebM and Matroska could not be loaded. Reload the page.';
    throw new FramewellError('network', message, { cause });
  });
  const demuxed = await readMatroska(file, id, await remote[createEndpoint](), closed);
  return worker.reply(remote.openDemuxed(id, demuxed));
}

export const videoClosed = (): FramewellError =>
  new FramewellError('closed', 'The video is closed. Open it again.');

function partsOf(
  { width, height, hasAudio, hasAlpha, loss, timeline: data }: VideoDescription,
  worker: DecodeWorker,
  id: number,
  closed: AbortSignal,
): Omit<VideoFile, 'close'> {
  const timeline = new Timeline(data);
  const store = new FrameStore(width * height);
  const previews = new PreviewStore((frame) => {
    if (!closed.aborted) worker.notify.forgetPreview(id, frame);
  });
  const audio = new AudioStore((start, end, signal) =>
    worker.call((remote, call) => remote.audio(call, id, start, end), closed, signal),
  );
  const thumbnails = new ThumbnailRequests({ width, height }, (frame, size, signal) =>
    worker.call((remote, call) => remote.thumbnail(call, id, frame, size), closed, signal),
  );
  const peaks = new Peaks(
    {
      stored: () => worker.call((remote, call) => remote.storedPeaks(call, id), closed),
      decode: (start, end, count, signal) =>
        worker.call((remote, call) => remote.peaks(call, id, start, end, count), closed, signal),
    },
    timeline.duration,
    hasAudio,
  );
  worker.previews.set(id, previews);
  closed.addEventListener('abort', () => [store, previews, audio].forEach((kept) => kept.clear()));
  const warning = loss && warningOf(loss, timeline.duration);
  const facts = { width, height, hasAudio, hasAlpha, warning, timeline };
  return { ...facts, id, worker, closed, store, previews, thumbnails, audio, peaks };
}

function warningOf(loss: 'cut-off' | 'damaged', duration: number): string {
  return loss === 'cut-off'
    ? `The file is cut off after ${Number(duration.toFixed(1))} s.`
    : 'Parts of the file are damaged, and their frames are missing.';
}

/** Nothing more of a replaced file can be trusted, and whoever asks for it next must open it anew. */
function closingOnChange(bytes: ByteSource, close: (reason: unknown) => void): ByteSource {
  return {
    size: bytes.size,
    stream: (range, receive, signal) =>
      bytes.stream(range, receive, signal).catch((error: FramewellError) => {
        if (error.code === 'file-changed') close(error);
        throw error;
      }),
  };
}

function urlLocationOf({ source, ...options }: Awaited<ReturnType<Relocate>>): UrlLocation {
  const url = resolveSource(source);
  if (typeof url === 'string') return { ...options, url };
  throw fileChanged();
}
