import { badArgument } from '../../../core/errors.js';
import { blobSource, type ByteRange, type Bytes, type ByteSource } from './byte-source.js';
import { HttpFile } from './http-file.js';
import type { RequestOptions } from './request.js';
import { urlSource } from './url-source.js';

export type VideoSource = string | URL | Blob;

export type FileLocation = RequestOptions & { source: VideoSource };

/** A Blob as it is, or an absolute URL. */
export function resolveSource(source: VideoSource): Blob | string {
  if (source instanceof Blob) return source;
  const named = source instanceof URL || (typeof source === 'string' && source.trim() !== '');
  const url = named && URL.parse(source, globalThis.document?.baseURI ?? location.href);
  if (url) return url.href;
  throw badArgument('A video is opened from a URL, a File or a Blob.');
}

/** Opens an audio or image file for reading on the page, until `closed` aborts. */
export async function openBytes(
  { source, ...options }: FileLocation,
  closed: AbortSignal,
): Promise<ByteSource> {
  const url = resolveSource(source);
  return url instanceof Blob
    ? blobSource(url)
    : urlSource(new HttpFile({ ...options, url }, closed));
}

export async function chunksOf(
  bytes: ByteSource,
  range: ByteRange,
  signal: AbortSignal,
): Promise<Bytes[]> {
  const chunks: Bytes[] = [];
  if (range.end > range.start) await bytes.stream(range, (chunk) => chunks.push(chunk), signal);
  signal.throwIfAborted();
  return chunks;
}
