import { BoxParser, Log, MP4BoxBuffer, MultiBufferStream } from 'mp4box';
import type { Box, ISOFile } from 'mp4box';
import { headerOf, sampleEntriesOf, type RawBox } from '../../../core/formats/boxes.js';
import { FramewellError } from '../../../core/errors.js';
import { lastAtMost } from '../../../core/numbers.js';
import type { Bytes } from '../bytes/byte-source.js';
import type { CachedFile } from '../bytes/cached-file.js';
import { cutOff, noPicture } from '../tracks/faults.js';
import { offsetsInMfra, offsetsInSidx } from './fragment-offsets.js';
import { childrenOf, pruned } from './prune.js';

/** `sampleEntries` is added here, because the `stsd` box is not given to mp4box. */
export type Trak = ISOFile['moov']['traks'][number] & { sampleEntries: RawBox[] };
export type Moov = Omit<ISOFile['moov'], 'traks'> & { traks: Trak[] };
export type Moof = ISOFile['moofs'][number];

/** The parts of a file that describe its media. */
export interface Boxes {
  moov: Moov;
  /** Whether `moov` comes before the media. */
  indexFirst: boolean;
  fragments: { moof: Moof; offset: number }[];
  /** Whether the file ends in the middle of a fragment's index. */
  endsInIndex: boolean;
  fileSize: number;
}

/** One read covers a box's header and, in a fragmented file, usually the fragment's index too. */
const WINDOW_BYTES = 8 * 1024;
/** If the index comes before the media, this much more is requested with it, to get the first frame. */
const FIRST_FRAME_BYTES = 192 * 1024;
const FRAGMENTS_AT_ONCE = 16;
const MAX_INDEX_BYTES = 256 * 1024 * 1024;

// Problems are reported as errors, and not logged to the host's console.
Log.error = () => {};

// mp4box expands a constant sample size into one entry per sample, and uncompressed audio has 48,000 a second. This
// patch depends on mp4box's internals, which is why package.json pins its version.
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

  let index: Pick<Boxes, 'moov' | 'indexFirst'> | undefined;
  let endsInIndex = false;
  const fragments: Boxes['fragments'] = [];
  let listed: number[] = [];
  const types = new Set<string>();

  for (let offset = 0; offset < file.size;) {
    if (!file.expects({ start: offset, end: offset + 16 })) windowAt(offset);
    const header = headerOf(await read(offset, 16), file.size - offset);
    // Padding and vendors' trailers follow the last box of many real files.
    if (!header) break;
    const { type, size } = header;
    types.add(type);
    const end = offset + size;

    if (type === 'sidx' && listed.length < 2 && size < MAX_INDEX_BYTES) {
      listed = offsetsInSidx(await read(offset, size), end);
    } else if (type === 'moov' || type === 'moof') {
      endsInIndex = end > file.size;
      if (endsInIndex) break;
      if (size > MAX_INDEX_BYTES) {
        throw new FramewellError('too-large', 'The index is over 256 MB. Split the video.');
      }
      const indexFirst = !types.has('mdat');
      if (type === 'moov' && indexFirst)
        file.prefetch({ start: offset, end: end + FIRST_FRAME_BYTES });
      const box = { type, body: (await read(offset, size)).subarray(header.body) };
      if (type === 'moov') index ??= { moov: parseMoov(box), indexFirst };
      else {
        if (fragments.length === 0 && listed.length < 2) listed = await offsetsInMfra(file);
        const next = lastAtMost(listed, offset) + 1;
        listed.slice(next, next + FRAGMENTS_AT_ONCE).forEach(windowAt);
        fragments.push({ moof: parse(BoxParser.box.moof, box), offset });
      }
      if (index && !index.moov.mvex) break;
    }
    offset = end;
  }

  if (index) return { ...index, fragments, endsInIndex, fileSize: file.size };
  // A HEIC or AVIF photo is built of the same boxes.
  throw types.has('meta') ? noPicture() : cutOff();
}

function parseMoov(box: RawBox): Moov {
  const moov = parse(BoxParser.box.moov, box);
  const traks = childrenOf(box)
    .filter(({ type }) => type === 'trak')
    .map((trak, n) => Object.assign(moov.traks[n], { sampleEntries: sampleEntriesOf(trak) }));
  return Object.assign(moov, { traks });
}

/** Parses one box without mp4box's ISOFile: 12 kB of code, and 116 MB of sample objects for an hour at 60 fps. */
function parse<T extends Box>(Kind: new (size: number) => T, raw: RawBox): T {
  const bytes = pruned(raw);
  const stream = new MultiBufferStream(MP4BoxBuffer.fromArrayBuffer(bytes.buffer, 0));
  const box = Object.assign(new Kind(bytes.length), { start: 0, hdr_size: 8 });
  stream.seek(8);
  box.parse(stream);
  return box;
}
