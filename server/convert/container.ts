// Reads from a container what ffprobe does not report: edit lists and, in older releases, crops and ProRes colours.

import { open, type FileHandle } from 'node:fs/promises';
import { viewOf } from '../../core/bytes.js';
import {
  boxesIn,
  descendantOf,
  headerOf,
  sampleEntriesOf,
  VISUAL_FIELD_BYTES,
} from '../../core/formats/boxes.js';
import type { RawBox } from '../../core/formats/boxes.js';
import { bodiesOf, trackEntriesIn, unsignedOf } from '../../core/formats/ebml.js';
import { readAt } from './media-box.js';
import type { Crop, ProbedStream } from './probed-stream.js';

/** An edit list entry, in seconds. At `at` it shows the track from `from` on. An empty edit has no `from`. */
export interface ContainerEdit {
  at: number;
  length: number;
  from?: number;
}

export interface ContainerFacts {
  crop?: Crop;
  /** The cropped picture's width over its height, as displayed. */
  croppedShape?: number;
  colour?: Pick<ProbedStream, 'color_primaries' | 'color_transfer' | 'color_space'>;
  videoEdits?: ContainerEdit[];
  audioEdits?: ContainerEdit[];
}

const MAX_INDEX_BYTES = 256 * 1024 * 1024;
const MATROSKA_HEAD_BYTES = 256 * 1024;

/** ffprobe's names for the code points of ITU-T H.273 that make a difference. */
type CodePointNames = Partial<Record<number, string>>;
const PRIMARIES: CodePointNames = { 1: 'bt709', 9: 'bt2020', 11: 'smpte431', 12: 'smpte432' };
const TRANSFERS: CodePointNames = { 16: 'smpte2084', 18: 'arib-std-b67' };
const MATRICES: CodePointNames = {
  1: 'bt709',
  5: 'bt470bg',
  6: 'smpte170m',
  7: 'smpte240m',
  9: 'bt2020nc',
};

export async function readContainer(
  path: string,
  format: string,
  video: ProbedStream,
  audio: ProbedStream | undefined,
): Promise<ContainerFacts> {
  const file = await open(path);
  try {
    if (format.startsWith('matroska'))
      return matroskaCrop(await readAt(file, 0, MATROSKA_HEAD_BYTES), video.index);
    const moov = format.startsWith('mov') && (await findMoov(file));
    if (!moov) return {};
    const traks = boxesIn(moov.body).filter(({ type }) => type === 'trak');
    return {
      crop: cleanAperture(inSampleEntry(traks[video.index], 'clap'), video),
      colour: colourOf(inSampleEntry(traks[video.index], 'colr')),
      videoEdits: editsOf(moov, traks[video.index]),
      audioEdits: audio && editsOf(moov, traks[audio.index]),
    };
  } catch (error) {
    // A box is too short to read. ffmpeg ignores it too.
    if (error instanceof RangeError) return {};
    throw error;
  } finally {
    await file.close();
  }
}

async function findMoov(file: FileHandle): Promise<RawBox | undefined> {
  const { size: end } = await file.stat();
  for (
    let at = 0, header;
    (header = headerOf(await readAt(file, at, 16), end - at));
    at += header.size
  ) {
    const { type, size, body } = header;
    if (type !== 'moov') continue;
    const length = Math.min(size - body, end - at, MAX_INDEX_BYTES);
    return { type, body: await readAt(file, at + body, length) };
  }
  return undefined;
}

function inSampleEntry(trak: RawBox | undefined, type: string): RawBox | undefined {
  const entry = trak && sampleEntriesOf(trak).at(0);
  return descendantOf(entry && { ...entry, body: entry.body.subarray(VISUAL_FIELD_BYTES) }, type);
}

function colourOf(colr: RawBox | undefined): ContainerFacts['colour'] {
  // Only the `nclc` and `nclx` types hold code points. The others hold an ICC profile.
  if (colr?.body[0] !== 'n'.charCodeAt(0)) return undefined;
  return {
    color_primaries: PRIMARIES[colr.body[5]],
    color_transfer: TRANSFERS[colr.body[7]],
    color_space: MATRICES[colr.body[9]],
  };
}

/** A `clap` box holds a width, a height and the offset of their centre from the frame's, each as a fraction. */
function cleanAperture(
  clap: RawBox | undefined,
  { width, height }: ProbedStream,
): Crop | undefined {
  if (!clap) return undefined;
  const view = viewOf(clap.body);
  const [across, down, x, y] = [0, 8, 16, 24].map(
    (at) => view.getInt32(at) / view.getInt32(at + 4),
  );
  const edges = (whole: number, kept: number, shift: number): number[] => {
    const [first, last] = [-1, 1].map((side) => (whole - 1 + side * (kept - 1)) / 2 + (shift || 0));
    return [Math.trunc(first), whole - 1 - Math.trunc(last)];
  };
  const [[left, right], [top, bottom]] = [edges(width, across, x), edges(height, down, y)];
  return { left, top, right, bottom };
}

function editsOf(moov: RawBox, trak: RawBox | undefined): ContainerEdit[] | undefined {
  const [elst, mdhd] = [descendantOf(trak, 'edts', 'elst'), descendantOf(trak, 'mdia', 'mdhd')];
  const mvhd = descendantOf(moov, 'mvhd');
  if (!elst || !mdhd || !mvhd) return undefined;
  const timescaleOf = ({ body }: RawBox): number => viewOf(body).getUint32(body[0] === 1 ? 20 : 12);
  const view = viewOf(elst.body);
  const width = elst.body[0] === 1 ? 8 : 4;
  const numberAt = (place: number): number =>
    width === 8 ? Number(view.getBigInt64(place)) : view.getInt32(place);
  const edits: ContainerEdit[] = [];
  for (let place = 8, at = 0; edits.length < view.getUint32(4); place += 2 * width + 4) {
    const length = numberAt(place) / timescaleOf(mvhd);
    const from = numberAt(place + width) / timescaleOf(mdhd);
    edits.push({ at, length, from: from < 0 ? undefined : from });
    at += length;
  }
  return edits;
}

function matroskaCrop(head: Uint8Array, track: number): ContainerFacts {
  const VIDEO = 0xe0;
  const NUMBERS = [0x54cc, 0x54bb, 0x54dd, 0x54aa, 0x54b0, 0x54ba];
  const [video] = bodiesOf(trackEntriesIn(head)[track], VIDEO);
  const [left, top, right, bottom, displayWidth, displayHeight] = NUMBERS.map((id) =>
    unsignedOf(bodiesOf(video, id)[0] ?? []),
  );
  const croppedShape = displayWidth * displayHeight > 0 ? displayWidth / displayHeight : undefined;
  return { crop: { left, top, right, bottom }, croppedShape };
}
