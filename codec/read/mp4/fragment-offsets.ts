// A fragmented file may list where its fragments are. Such a list only says what to request early:
// the fragments themselves are still found by walking the file.

import { viewOf } from '../../../core/bytes.js';
import type { Bytes } from '../bytes/byte-source.js';
import type { CachedFile } from '../bytes/cached-file.js';

const MFRO_BYTES = 16;
const MAX_MFRA_BYTES = 16 * 1024 * 1024;

const typeAt = (bytes: Bytes, at: number): string =>
  String.fromCharCode(...bytes.subarray(at + 4, at + 8));
const numberAt = (view: DataView, at: number, width: number): number =>
  width === 8 ? Number(view.getBigUint64(at)) : view.getUint32(at);

/** The fragment offsets in a segment index (`sidx`), which ends at offset `end` in the file. */
export function offsetsInSidx(sidx: Bytes, end: number): number[] {
  const view = viewOf(sidx);
  const width = sidx[8] === 1 ? 8 : 4;
  const entries = 24 + 2 * width;
  if (sidx.length < entries) return [];
  const offsets = [end + numberAt(view, 20 + width, width)];
  for (let at = entries; at + 24 <= sidx.length; at += 12) {
    offsets.push(offsets.at(-1)! + (view.getUint32(at) & 0x7fffffff));
  }
  return offsets;
}

/** The fragment offsets in the first track's table of the random access box (`mfra`) at the file's end. */
export async function offsetsInMfra(file: CachedFile): Promise<number[]> {
  const end = file.size;
  const mfro = await file.read({ start: end - MFRO_BYTES, end });
  const size = viewOf(mfro).getUint32(12);
  if (typeAt(mfro, 0) !== 'mfro' || size < 48 || size > Math.min(end, MAX_MFRA_BYTES)) return [];
  const tfra = (await file.read({ start: end - size, end })).subarray(8);
  if (typeAt(tfra, 0) !== 'tfra') return [];

  const view = viewOf(tfra);
  const width = tfra[8] === 1 ? 8 : 4;
  const lengths = tfra[19];
  const entryBytes = 2 * width + 3 + ((lengths >> 4) & 3) + ((lengths >> 2) & 3) + (lengths & 3);
  const tableEnd = Math.min(tfra.length, view.getUint32(0));
  const offsets = [];
  for (let at = 24; at + entryBytes <= tableEnd; at += entryBytes) {
    offsets.push(numberAt(view, at + width, width));
  }
  return offsets;
}
