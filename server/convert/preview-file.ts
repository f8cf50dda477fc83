import { open, type FileHandle } from 'node:fs/promises';
import { storedOrder, writeNumbers, writePreviewHeader } from '../../core/formats/preview.js';
import { extendMediaBox, readAt } from './media-box.js';

/** Where a packet is in its file. */
export interface PacketRange {
  start: number;
  size: number;
}

/** A preview's frames, in a temporary MP4 whose index comes first. */
export interface PreviewTrack {
  path: string;
  width: number;
  height: number;
  gopFrames: number;
  ranges: PacketRange[];
}

const COPY_BYTES = 1024 * 1024;
const NO_PICTURES = { frames: 0, gopFrames: 0, width: 0, height: 0, avcCBytes: 0 };

/** Writes a preview onto the end of a converted video. */
export async function appendPreview(
  path: string,
  pictures: PreviewTrack | undefined,
  peaks: Uint8Array,
): Promise<void> {
  const video = await open(path, 'a');
  try {
    if (pictures)
      for await (const bytes of partsOf(pictures, peaks.length)) await video.appendFile(bytes);
    else await video.appendFile(writePreviewHeader({ ...NO_PICTURES, peaks: peaks.length }));
    await video.appendFile(peaks);
  } finally {
    await video.close();
  }
  await extendMediaBox(path);
}

/** Yields the parts of the preview that come before the audio peaks: its header, its tables and its frames. */
async function* partsOf(
  { path, ranges, ...shape }: PreviewTrack,
  peaks: number,
): AsyncGenerator<Uint8Array> {
  const file = await open(path);
  try {
    const avcC = await avcCOf(file);
    const header = { ...shape, frames: ranges.length, avcCBytes: avcC.length, peaks };
    yield* [writePreviewHeader(header), writeNumbers(ranges.map(({ size }) => size)), avcC];
    const { coarse, rest } = storedOrder(header);
    for (const { start, size } of joined([...coarse, ...rest].map((frame) => ranges[frame]))) {
      yield await readAt(file, start, size);
    }
  } finally {
    await file.close();
  }
}

/** Reads the `avcC` box. It comes before the index's sample tables, so it lies in the file's first 4 kB. */
async function avcCOf(file: FileHandle): Promise<Uint8Array> {
  const head = await readAt(file, 0, 4096);
  const type = head.indexOf('avcC');
  return head.subarray(type + 4, type - 4 + head.readUInt32BE(type - 4));
}

/** Merges adjacent ranges, so that the same bytes take fewer reads. */
function joined(ranges: PacketRange[]): PacketRange[] {
  const runs: PacketRange[] = [];
  for (const { start, size } of ranges) {
    const last = runs.at(-1);
    if (last && last.start + last.size === start && last.size < COPY_BYTES) last.size += size;
    else runs.push({ start, size });
  }
  return runs;
}
