import { open, rm, stat, type FileHandle } from 'node:fs/promises';
import { PEAKS_PER_SECOND, PREVIEW_HEADER_BYTES, storedOrder } from '../../codec/preview-format.js';
import { writeNumbers, writePreviewHeader } from '../../codec/preview-format.js';
import type { VideoInfo } from '../../codec/video-record.js';
import { byLine, input, onFrames, ProgramError, run } from './ffmpeg.js';
import { GROUP_FRAMES } from './plan.js';
import { readHeaders } from './probe.js';
import { extendMediaBox, readAt } from './media-box.js';
import { measurePeaks } from './peaks.js';
import { limitedPreviewArguments, previewBudget, previewSize } from './preview-arguments.js';

export interface PreviewOptions {
  /** Its pictures, if the conversion has made them. They may be too large yet. */
  draft?: string;
  threads: number;
  signal?: AbortSignal;
  onProgress?: (part: number) => void;
  /** Names the process that does the long work. */
  onStart?: (pid: number) => void;
}

/** Where a packet is in its file. */
export interface Place {
  start: number;
  size: number;
}

const COPY_BYTES = 1024 * 1024;

/** Appends a preview to a converted video that ends with its last sample. If it fails, the file is not to be used. */
export async function addPreview(
  path: string,
  info: VideoInfo,
  options: PreviewOptions,
): Promise<void> {
  const limited = `${path}.limited`;
  try {
    const encoding = picturesFor(path, limited, info, options);
    const measuring = peaksOf(path, info, options.signal);
    // Neither program may outlive the call.
    await Promise.allSettled([encoding, measuring]);
    const [small, peaks] = await Promise.all([encoding, measuring]);
    const pictures = await placesOfPackets(small, options.signal);
    if (pictures.length !== framesIn(info)) throw new ProgramError('its preview could not be made');
    await withFile(small, 'r', (source) =>
      withFile(path, 'r+', (target) => append(source, target, info, pictures, peaks)),
    );
  } finally {
    await rm(limited, { force: true });
  }
}

const framesIn = ({ duration, frameRate }: VideoInfo): number => Math.round(duration * frameRate);

async function withFile(
  path: string,
  flags: string,
  use: (file: FileHandle) => Promise<void>,
): Promise<void> {
  const file = await open(path, flags);
  await use(file).finally(() => file.close());
}

/** In the order that they are stored. */
export async function placesOfPackets(path: string, signal?: AbortSignal): Promise<Place[]> {
  const places: Place[] = [];
  const onLine = (line: string): void => {
    const [, size, start] = /size=(\d+)\|pos=(\d+)/.exec(line) ?? [];
    if (size) places.push({ start: Number(start), size: Number(size) });
  };
  const args = [
    '-of',
    'compact',
    '-show_entries',
    'packet=size,pos',
    '-ignore_editlist',
    '1',
    ...input(path),
  ];
  await run('ffprobe', args, signal, byLine(onLine));
  return places;
}

async function peaksOf(path: string, info: VideoInfo, signal?: AbortSignal): Promise<Uint8Array> {
  if (!info.hasAudio) return new Uint8Array();
  const { sound } = await readHeaders(path, signal);
  return measurePeaks(path, { channels: sound!.channels!, seconds: info.duration }, signal);
}

/** The path of pictures that fit the video's budget: the draft's, or else `target`. */
async function picturesFor(
  video: string,
  target: string,
  info: VideoInfo,
  { draft, threads, signal, onProgress, onStart }: PreviewOptions,
): Promise<string> {
  const peaks = info.hasAudio ? PEAKS_PER_SECOND * info.duration : 0;
  const tables = PREVIEW_HEADER_BYTES + 4 * framesIn(info) + peaks;
  const bytes = previewBudget(info, (await stat(video)).size) - tables;
  if (draft && (await stat(draft)).size <= bytes) return draft;
  const args = limitedPreviewArguments(info, bytes, { source: draft ?? video, target }, threads);
  const progress = onFrames((done) => onProgress?.(done / framesIn(info)));
  await run('ffmpeg', ['-nostdin', '-progress', 'pipe:1', ...args], signal, progress, onStart);
  return target;
}

async function append(
  source: FileHandle,
  target: FileHandle,
  info: VideoInfo,
  pictures: Place[],
  peaks: Uint8Array,
): Promise<void> {
  let end = (await target.stat()).size;
  const write = async (bytes: Uint8Array): Promise<void> => {
    for (let done = 0; done < bytes.length;) {
      const { bytesWritten } = await target.write(bytes, done, bytes.length - done, end);
      done += bytesWritten;
      end += bytesWritten;
    }
  };
  // The decoder's set-up comes before the tables, in an index that comes first.
  const head = await readAt(source, 0, 4096);
  const type = head.indexOf('avcC');
  const avcC = head.subarray(type + 4, type - 4 + head.readUInt32BE(type - 4));
  const layout = { frames: pictures.length, groupFrames: GROUP_FRAMES };

  await write(
    writePreviewHeader({
      ...layout,
      ...previewSize(info),
      avcCBytes: avcC.length,
      peaks: peaks.length,
    }),
  );
  await write(writeNumbers(pictures.map(({ size }) => size)));
  await write(avcC);
  const { coarse, rest } = storedOrder(layout);
  for (const { start, size } of joined([...coarse, ...rest].map((frame) => pictures[frame]))) {
    await write(await readAt(source, start, size));
  }
  await write(peaks);
  await extendMediaBox(target);
}

/** The same bytes in fewer reads. */
function joined(places: Place[]): Place[] {
  const runs: Place[] = [];
  for (const { start, size } of places) {
    const last = runs.at(-1);
    if (last && last.start + last.size === start && last.size < COPY_BYTES) last.size += size;
    else runs.push({ start, size });
  }
  return runs;
}
