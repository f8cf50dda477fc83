// Copies only the index boxes that the kit uses. mp4box trusts every size and count that it reads, so it is given only
// these boxes, after their sizes and counts have been checked.

import { boxesIn, type RawBox } from '../../../core/formats/boxes.js';
import { joinBytes, viewOf } from '../../../core/bytes.js';
import { damagedIndex } from '../tracks/faults.js';

const USED_CHILDREN: Partial<Record<string, string[]>> = {
  moov: ['mvhd', 'trak', 'mvex'],
  trak: ['tkhd', 'edts', 'mdia'],
  edts: ['elst'],
  mdia: ['mdhd', 'hdlr', 'minf'],
  minf: ['stbl'],
  stbl: ['stts', 'ctts', 'stss', 'stsc', 'stsz', 'stz2', 'stco', 'co64'],
  mvex: ['trex'],
  moof: ['traf'],
  traf: ['tfhd', 'tfdt', 'trun'],
};

/** For each table: the offset of its row count, the bytes between the count and the rows, and the size of a row. */
const TABLES: Partial<Record<string, (body: DataView) => [at: number, gap: number, row: number]>> =
  {
    stts: () => [4, 0, 8],
    ctts: () => [4, 0, 8],
    stss: () => [4, 0, 4],
    stsc: () => [4, 0, 12],
    stco: () => [4, 0, 4],
    co64: () => [4, 0, 8],
    elst: (body) => [4, 0, body.getUint8(0) === 1 ? 20 : 12],
    stsz: (body) => [8, 0, body.getUint32(4) === 0 ? 4 : 0],
    stz2: (body) => [8, 0, body.getUint8(7) / 8],
    trun: (body) => [4, 4 * bitsIn(body.getUint8(3) & 0x05), 4 * bitsIn(body.getUint8(2) & 0x0f)],
  };

const bitsIn = (flags: number): number => flags.toString(2).replaceAll('0', '').length;

/** A container's children, including any that a sibling has swallowed by claiming too large a size. */
export function childrenOf({ type, body }: RawBox): RawBox[] {
  const isUsed = (box: RawBox): boolean => USED_CHILDREN[type]?.includes(box.type) ?? false;
  return boxesIn(body).flatMap((child) =>
    isUsed(child) && child.type in USED_CHILDREN
      ? [child, ...boxesIn(child.body).filter(isUsed)]
      : [child],
  );
}

/** A copy of a box with only what the kit uses. */
export function pruned(box: RawBox): Uint8Array<ArrayBuffer> {
  return joinBytes(partsOf(box));
}

function partsOf(box: RawBox): Uint8Array[] {
  const used = USED_CHILDREN[box.type];
  const parts = used
    ? childrenOf(box)
        .filter((child) => used.includes(child.type))
        .flatMap(partsOf)
    : checkedBody(box);
  const header = new TextEncoder().encode(`size${box.type}`);
  const size = parts.reduce((sum, { length }) => sum + length, header.length);
  viewOf(header).setUint32(0, size);
  return [header, ...parts];
}

function checkedBody({ type, body }: RawBox): Uint8Array[] {
  const view = viewOf(body);
  const table = TABLES[type]?.(view);
  if (!table) return [body];
  const [at, gap, row] = table;
  const count = view.getUint32(at);
  const end = at + 4 + gap + Math.ceil(count * row);
  if (end <= body.length) return [body.subarray(0, end)];
  // An edit list is rewritten in place by programs that trim, and some leave its count too high.
  if (type !== 'elst') throw damagedIndex();
  const repaired = body.slice();
  viewOf(repaired).setUint32(at, Math.floor((body.length - at - 4) / row));
  return [repaired];
}
