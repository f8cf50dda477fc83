import { BoxParser, Log, MP4BoxBuffer, MultiBufferStream } from 'mp4box';
import type { Box, BoxKind, ISOFile } from 'mp4box';
import { FramewellError } from '../../errors.js';
import { lastAtMost } from '../../numbers.js';
import type { Bytes } from '../bytes/byte-source.js';
import type { CachedFile } from '../bytes/cached-file.js';
import { checkContainer } from './container.js';
import { cutOff, damagedIndex, noPicture } from './faults.js';
import { offsetsInMfra, offsetsInSidx } from './fragment-offsets.js';

export type Moov = ISOFile['moov'];
export type Trak = Moov['traks'][number];
export type Moof = ISOFile['moofs'][number];

/** The parts of a file that describe its media. */
export interface Boxes {
  moov: Moov;
  /** Whether `moov` comes before the media. */
  indexFirst: boolean;
  fragments: { moof: Moof; offset: number }[];
  /** The body of a box inside `moov`, as it stands in the file. */
  bodyOf(box: Pick<BoxKind, 'start' | 'size' | 'hdr_size'>): Bytes;
}

/** One read covers a box's header and, in a fragmented file, usually the fragment's index too. */
const WINDOW_BYTES = 8 * 1024;
/** The first frame follows an index that comes first, and is requested along with it. */
const FIRST_FRAME_BYTES = 192 * 1024;
const FRAGMENTS_AT_ONCE = 16;
const MAX_INDEX_BYTES = 256 * 1024 * 1024;

// Faults are reported as errors, not on the host's console.
Log.error = () => {};

// mp4box spells a constant size out once per sample. Uncompressed sound has 48,000 a second.
BoxParser.box.stsz.prototype.parse = function (stream: MultiBufferStream): void {
  this.parseFullHeader(stream);
  this.sample_size = stream.readUint32();
  this.sample_count = stream.readUint32();
  this.sample_sizes = [];
  if (this.sample_size !== 0) return;
  for (let i = 0; i < this.sample_count; i++) this.sample_sizes.push(stream.readUint32());
};

/** Walks the top level of a file, reading its index and stepping over its media. */
export async function readBoxes(file: CachedFile): Promise<Boxes> {
  const windowAt = (start: number): void => file.prefetch({ start, end: start + WINDOW_BYTES });
  const read = (start: number, length: number): Promise<Bytes> =>
    file.read({ start, end: Math.min(file.size, start + length) });
  checkContainer(await read(0, 256));

  // Only QuickTime's files may leave their brand out.
  let brand = 'qt  ';
  let index: Omit<Boxes, 'fragments'> | undefined;
  const fragments: Boxes['fragments'] = [];
  let listed: number[] = [];
  const types = new Set<string>();

  for (let offset = 0; offset + 8 <= file.size;) {
    if (!file.expects({ start: offset, end: offset + 16 })) windowAt(offset);
    const { type, size } = headerOf(await read(offset, 16), file.size - offset);
    // Padding and vendors' trailers follow the last box of many real files.
    if (size < 8 || !/^[ -~]{4}$/.test(type)) break;
    types.add(type);
    const end = offset + size;

    if (type === 'sidx' && listed.length < 2 && size < MAX_INDEX_BYTES) {
      listed = offsetsInSidx(await read(offset, size), end);
    } else if (type === 'ftyp' || type === 'moov' || type === 'moof') {
      if (end > file.size) throw cutOff();
      if (size > MAX_INDEX_BYTES) {
        throw new FramewellError('too-large', 'The index is over 256 MB. Split the video.');
      }
      const indexFirst = !types.has('mdat');
      if (type === 'moov' && indexFirst)
        file.prefetch({ start: offset, end: end + FIRST_FRAME_BYTES });
      const bytes = await read(offset, size);
      if (type === 'ftyp') brand = String.fromCharCode(...bytes.subarray(8, 12));
      else if (type === 'moov') index ??= { ...parseIndex(bytes, brand), indexFirst };
      else {
        if (fragments.length === 0 && listed.length < 2) listed = await offsetsInMfra(file);
        const next = lastAtMost(listed, offset) + 1;
        listed.slice(next, next + FRAGMENTS_AT_ONCE).forEach(windowAt);
        fragments.push({ moof: parse(BoxParser.box.moof, bytes, brand), offset });
      }
      if (index && !index.moov.mvex) break;
    }
    offset = end;
  }

  if (index) return { ...index, fragments };
  // A HEIC or AVIF photo is built of the same boxes.
  throw types.has('meta') ? noPicture() : cutOff();
}

function headerOf(bytes: Bytes, rest: number): { type: string; size: number; body: number } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const type = String.fromCharCode(...bytes.subarray(4, 8));
  const size = view.getUint32(0);
  if (size === 1 && bytes.length >= 16)
    return { type, size: Number(view.getBigUint64(8)), body: 16 };
  return { type, size: size === 0 ? rest : size, body: 8 };
}

function parseIndex(bytes: Bytes, brand: string): Pick<Boxes, 'moov' | 'bodyOf'> {
  return {
    moov: parse(BoxParser.box.moov, bytes, brand),
    bodyOf: ({ start = 0, hdr_size = 0, size }) => bytes.slice(start + hdr_size, start + size),
  };
}

/**
 * Parses one box without mp4box's ISOFile, which is 12 kB of code, and whose sample objects take
 * 116 MB for an hour at 60 fps. The file's `brand` tells whether sound is described in QuickTime's way.
 */
function parse<T extends Box>(Kind: new (size: number) => T, bytes: Bytes, brand: string): T {
  const buffer = new MP4BoxBuffer(bytes.length);
  new Uint8Array(buffer).set(bytes);
  buffer.fileStart = 0;
  const stream = new MultiBufferStream(buffer);
  stream.isofile = { ftyp: { major_brand: brand } } as ISOFile;
  const { body } = headerOf(bytes, bytes.length);
  const box = Object.assign(new Kind(bytes.length), { start: 0, hdr_size: body });
  try {
    stream.seek(body);
    box.parse(stream);
    return box;
  } catch (cause) {
    throw damagedIndex(cause);
  }
}
