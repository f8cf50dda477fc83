// Mediabunny reads what it can and says nothing of the rest. These check whether there was a rest.

import { readElement } from '../../ebml.js';
import type { ByteRange } from '../bytes/byte-source.js';

export interface MatroskaFile {
  size: number;
  read: (range: ByteRange) => Promise<Uint8Array>;
}

const [SEGMENT, CLUSTER, BLOCK_GROUP] = [0x18538067, 0x1f43b675, 0xa0];
const BLOCKS = [0xa1, 0xa3];
const WINDOW_BYTES = 64 * 1024;
const HEADER_BYTES = 12;

/** The elements from a place on, going into those that hold blocks. It ends at the first that is none. */
async function* elementsFrom(
  file: MatroskaFile,
  at: number,
): AsyncGenerator<{ id: number; end?: number; next: number }> {
  let window = { start: 0, bytes: new Uint8Array() as Uint8Array };
  while (at < file.size) {
    if (Math.min(file.size, at + HEADER_BYTES) > window.start + window.bytes.length) {
      const end = Math.min(file.size, at + WINDOW_BYTES);
      window = { start: at, bytes: await file.read({ start: at, end }) };
    }
    const element = readElement(window.bytes.subarray(at - window.start));
    if (!element) return;
    const { id, headerSize, size } = element;
    const end = size === undefined ? undefined : at + headerSize + size;
    at = [SEGMENT, CLUSTER, BLOCK_GROUP].includes(id) ? at + headerSize : (end ?? Infinity);
    yield { id, end, next: at };
  }
}

/** Whether the file stops before its media does. `lastEnd` is where the last sample that was read ends. */
export async function isCutOff(file: MatroskaFile, lastEnd: number): Promise<boolean> {
  for await (const { id, end } of elementsFrom(file, 0)) {
    if (id !== SEGMENT) continue;
    if (end !== undefined && end > file.size) return true;
    break;
  }
  // A file that was written as a stream states no size of its own.
  for await (const { id, end = 0 } of elementsFrom(file, lastEnd)) {
    if (end > file.size) return [CLUSTER, BLOCK_GROUP, ...BLOCKS].includes(id);
  }
  return false;
}

/** Whether whole elements lead from the end of one sample to the block of a later one. */
export async function isIntact(file: MatroskaFile, { start, end }: ByteRange): Promise<boolean> {
  const MOST_BLOCK_HEADER_BYTES = 32;
  let at = start;
  for await (const { id, next } of elementsFrom(file, start)) {
    if (next > end) return BLOCKS.includes(id) && end - at <= MOST_BLOCK_HEADER_BYTES;
    at = next;
  }
  return false;
}
