import { FramewellError } from '../../../core/errors.js';

export type Bytes = Uint8Array<ArrayBuffer>;

/** The bytes from `start` up to `end`. */
export interface ByteRange {
  readonly start: number;
  readonly end: number;
}

/** A file that can be read at any place. */
export interface ByteSource {
  readonly size: number;
  /** Passes a range inside the file to `receive` in order, as it comes. The receiver owns each piece's buffer. */
  stream(range: ByteRange, receive: (chunk: Bytes) => void, signal: AbortSignal): Promise<void>;
}

/**
 * What is read first of any file. It takes about one round trip to arrive over an ordinary connection,
 * which is when the next request can be answered, and it holds a short video's index and first frame.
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
  return file
    .slice(0, 1)
    .arrayBuffer()
    .then(Boolean, () => false);
}

export function fileChanged(cause?: unknown): FramewellError {
  const message = 'The file was changed, moved or deleted after it was opened. Open it again.';
  return new FramewellError('file-changed', message, { cause });
}
