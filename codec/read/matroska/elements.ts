// Mediabunny silently skips what it cannot read. These functions detect whether it has skipped anything.

import { readElement, SEGMENT } from '../../../core/formats/ebml.js';
import type { ByteRange } from '../bytes/byte-source.js';

export interface MatroskaFile {
  size: number;
  read: (range: ByteRange) => Promise<Uint8Array>;
}

const [CLUSTER, BLOCK_GROUP] = [0x1f43b675, 0xa0];
const BLOCKS = [0xa1, 0xa3];
const WINDOW_BYTES = 64 * 1024;
const HEADER_BYTES = 12;

/** The elements from offset `at` on, descending into the containers of blocks. It stops at an invalid header. */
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
export async function isCutOff(file: MatroskaFile, lastEnd = file.size): Promise<boolean> {
  let segmentEnd = file.size;
  for await (const { id, end } of elementsFrom(file, 0)) {
    if (id !== SEGMENT) continue;
    // A file that was written as a stream states no size of its own.
    segmentEnd = end ?? file.size;
    break;
  }
  if (segmentEnd > file.size) return true;
  for await (const { id, end = 0, next } of elementsFrom(file, lastEnd)) {
    if (end > file.size) return [CLUSTER, BLOCK_GROUP, ...BLOCKS].includes(id);
    lastEnd = next;
    if (lastEnd >= segmentEnd) break;
  }
  // The remaining bytes are not an element. They may be the zeros that a power failure leaves.
  return lastEnd + HEADER_BYTES < segmentEnd;
}

/** Whether the bytes between two samples are valid elements, ending in the header of the second sample's block. */
export async function isIntact(file: MatroskaFile, { start, end }: ByteRange): Promise<boolean> {
  const MAX_BLOCK_HEADER_BYTES = 32;
  let at = start;
  for await (const { id, next } of elementsFrom(file, start)) {
    if (next > end) return BLOCKS.includes(id) && end - at <= MAX_BLOCK_HEADER_BYTES;
    at = next;
  }
  return false;
}
