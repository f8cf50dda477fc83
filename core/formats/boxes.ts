// The boxes that an MP4 or MOV is made of (ISO/IEC 14496-12).

import { viewOf } from '../bytes.js';

export interface RawBox {
  type: string;
  body: Uint8Array;
}

/** The fields of a visual sample entry, which its boxes follow. */
export const VISUAL_FIELD_BYTES = 78;

/** The header at the start of `bytes`, if it is one. `rest` is the size of a box that reaches to the end. */
export function headerOf(
  bytes: Uint8Array,
  rest: number,
): { type: string; size: number; body: number } | undefined {
  if (bytes.length < 8) return undefined;
  const view = viewOf(bytes);
  const type = String.fromCharCode(...bytes.subarray(4, 8));
  const isLong = view.getUint32(0) === 1 && bytes.length >= 16;
  const size = isLong ? Number(view.getBigUint64(8)) : view.getUint32(0) || rest;
  const body = isLong ? 16 : 8;
  return size >= body && /^[ -~©]{4}$/.test(type) ? { type, size, body } : undefined;
}

/** The boxes that follow one another in `bytes`. As in ffmpeg, one that claims more than is left gets the rest. */
export function boxesIn(bytes: Uint8Array): RawBox[] {
  const boxes = [];
  for (let header; (header = headerOf(bytes, bytes.length)); bytes = bytes.subarray(header.size)) {
    boxes.push({ type: header.type, body: bytes.subarray(header.body, header.size) });
  }
  return boxes;
}

/** The first box at the end of a path of types. */
export function descendantOf(box: RawBox | undefined, ...path: string[]): RawBox | undefined {
  return path.reduce(
    (parent, type) => parent && boxesIn(parent.body).find((child) => child.type === type),
    box,
  );
}

export function sampleEntriesOf(trak: RawBox): RawBox[] {
  const stsd = descendantOf(trak, 'mdia', 'minf', 'stbl', 'stsd');
  return stsd ? boxesIn(stsd.body.subarray(8)) : [];
}
