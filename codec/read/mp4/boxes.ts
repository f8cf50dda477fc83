import { BoxParser, createFile, Log, MP4BoxBuffer, type MultiBufferStream } from 'mp4box';
import type { BoxKind, ISOFile } from 'mp4box';
import { FramewellError } from '../../errors.js';
import type { Bytes, ByteSource } from '../bytes/byte-source.js';
import { checkContainer } from './container.js';
import { cutOff, damagedIndex, noPicture } from './faults.js';

export type Moov = ISOFile['moov'];
export type Trak = Moov['traks'][number];
export type Moof = ISOFile['moofs'][number];

/** The parts of a file that describe its media. */
export interface Boxes {
  moov: Moov;
  fragments: { moof: Moof; offset: number }[];
  /** The body of a box inside `moov`, as it stands in the file. */
  bodyOf(box: Pick<BoxKind, 'start' | 'size' | 'hdr_size'>): Bytes;
}

/** One read covers a box's header and, in a fragmented file, usually the fragment's index too. */
const WINDOW_BYTES = 16 * 1024;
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
export async function readBoxes(source: ByteSource): Promise<Boxes> {
  const read = windowed(source);
  checkContainer(await read(0, Math.min(256, source.size)));

  let brand: Bytes = new Uint8Array();
  let index: Omit<Boxes, 'fragments'> | undefined;
  const fragments: Boxes['fragments'] = [];
  const types = new Set<string>();

  for (let offset = 0; offset + 8 <= source.size;) {
    const { type, size } = headerOf(await read(offset, offset + 16), source.size - offset);
    // Padding and vendors' trailers follow the last box of many real files.
    if (size < 8 || !/^[ -~]{4}$/.test(type)) break;
    types.add(type);

    if (type === 'ftyp' || type === 'moov' || type === 'moof') {
      if (offset + size > source.size) throw cutOff();
      if (size > MAX_INDEX_BYTES) {
        throw new FramewellError('too-large', 'The index is over 256 MB. Split the video.');
      }
      const bytes = await read(offset, offset + size);
      if (type === 'ftyp') brand = bytes;
      else if (type === 'moof') fragments.push({ moof: parse(bytes).file.moofs[0], offset });
      else index ??= parseIndex(brand, bytes);
      if (index && !index.moov.mvex) break;
    }
    offset += size;
  }

  if (index) return { ...index, fragments };
  // A HEIC or AVIF photo is built of the same boxes.
  throw types.has('meta') ? noPicture() : cutOff();
}

function headerOf(bytes: Bytes, rest: number): { type: string; size: number } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const type = String.fromCharCode(...bytes.subarray(4, 8));
  const size = view.getUint32(0);
  if (size === 1 && bytes.length === 16) return { type, size: Number(view.getBigUint64(8)) };
  return { type, size: size === 0 ? rest : size };
}

/** The brand tells mp4box whether sound is described in QuickTime's way. */
function parseIndex(brand: Bytes, moov: Bytes): Omit<Boxes, 'fragments'> {
  const { file, bytes } = parse(brand, moov);
  return {
    moov: file.moov,
    bodyOf: ({ start = 0, hdr_size = 0, size }) => bytes.slice(start + hdr_size, start + size),
  };
}

/** Parses boxes and stops there: mp4box's own sample objects take 116 MB for an hour at 60 fps. */
function parse(...boxes: Bytes[]): { file: ISOFile; bytes: Bytes } {
  const buffer = new MP4BoxBuffer(boxes.reduce((sum, box) => sum + box.length, 0));
  const bytes = new Uint8Array(buffer);
  boxes.reduce((at, box) => (bytes.set(box, at), at + box.length), 0);
  buffer.fileStart = 0;
  const file = createFile();
  try {
    file.checkBuffer(buffer);
    file.parse();
  } catch (cause) {
    throw damagedIndex(cause);
  }
  if (!file.moov && file.moofs.length === 0) throw damagedIndex();
  return { file, bytes };
}

function windowed(source: ByteSource): (start: number, end: number) => Promise<Bytes> {
  let window: Bytes = new Uint8Array();
  let from = 0;
  return async (start, wantedEnd) => {
    const end = Math.min(wantedEnd, source.size);
    if (end > from + window.length) {
      window = await source.read(start, Math.min(source.size, Math.max(end, start + WINDOW_BYTES)));
      from = start;
    }
    return window.subarray(start - from, end - from);
  };
}
