// The boxes that an MP4 or MOV is made of (ISO/IEC 14496-12).

import { viewOf } from '../bytes.js';

export interface RawBox {
  type: string;
  body: Uint8Array;
}

/** The size of a visual sample entry's fixed fields. Its child boxes come after them. */
export const VISUAL_FIELD_BYTES = 78;

/** Parses the box header that `bytes` start with, if valid. A size of 0 (to the end) is replaced by `rest`. */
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

/** The consecutive boxes in `bytes`. As in ffmpeg, a box that claims more bytes than remain is cut to fit. */
export function boxesIn(bytes: Uint8Array): RawBox[] {
  const boxes = [];
  for (let header; (header = headerOf(bytes, bytes.length)); bytes = bytes.subarray(header.size)) {
    boxes.push({ type: header.type, body: bytes.subarray(header.body, header.size) });
  }
  return boxes;
}

/** Follows a path of box types down from `box`, taking the first match at each level. */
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
