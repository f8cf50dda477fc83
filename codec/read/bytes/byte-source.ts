import { FramewellError } from '../../../core/errors.js';

export type Bytes = Uint8Array<ArrayBuffer>;

/** The bytes from `start` up to `end`. */
export interface ByteRange {
  readonly start: number;
  readonly end: number;
}

/** A file that can be read at any offset. */
export interface ByteSource {
  readonly size: number;
  /** Streams a range of the file to `receive`, in order. The receiver owns each chunk's buffer. */
  stream(range: ByteRange, receive: (chunk: Bytes) => void, signal: AbortSignal): Promise<void>;
}

/**
 * The size of the first read of any file. On an ordinary connection it takes about one round trip to arrive, so it does
 * not delay the second request, and it holds a short video's index and first frame.
 */
export const HEAD_BYTES = 384 * 1024;

const BLOB_CHUNK_BYTES = 1024 * 1024;

export function blobSource(blob: Blob): ByteSource {
  return {
    size: blob.size,
    async stream({ start, end }, receive, signal) {
      for (let at = start; at < end && !signal.aborted; at += BLOB_CHUNK_BYTES) {
        const chunk = blob.slice(at, Math.min(end, at + BLOB_CHUNK_BYTES)).arrayBuffer();
        const buffer = await chunk.catch((cause) => Promise.reject(fileChanged(cause)));
        receive(new Uint8Array(buffer));
      }
    },
  };
}

/** False for a file that has been changed or removed since it was opened. */
export function isReadable(file: Blob): Promise<boolean> {
  // A file that is joined from a head and stored media may have lost only its end.
  return file
    .slice(-1)
    .arrayBuffer()
    .then(Boolean, () => false);
}

export function fileChanged(cause?: unknown): FramewellError {
  const message = 'The file was changed, moved or deleted after it was opened. Open it again.';
  return new FramewellError('file-changed', message, { cause });
}
