import { FramewellError } from '../../errors.js';

export type Bytes = Uint8Array<ArrayBuffer>;

/** A file that can be read at any place. */
export interface ByteSource {
  readonly size: number;
  /** The bytes from `start` up to `end`, which lie inside the file. The caller owns the buffer. */
  read(start: number, end: number): Promise<Bytes>;
}

export function blobSource(blob: Blob): ByteSource {
  return {
    size: blob.size,
    async read(start, end) {
      try {
        return new Uint8Array(await blob.slice(start, end).arrayBuffer());
      } catch (cause) {
        throw fileChanged(cause);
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
