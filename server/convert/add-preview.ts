import { rm, stat } from 'node:fs/promises';
import { PEAKS_PER_SECOND, PREVIEW_HEADER_BYTES } from '../../core/formats/preview.js';
import type { VideoInfo } from '../../core/video-record.js';
import { byLine, input, onFrames, ProgramError, run, WITH_PROGRESS, words } from '../ffmpeg/run.js';
import { measurePeaks } from './peaks.js';
import {
  PREVIEW_QUALITIES,
  previewArguments,
  previewBudget,
  previewSize,
} from './preview-arguments.js';
import { appendPreview, type PreviewTrack, type PacketRange } from './preview-file.js';
import { readHeaders } from './probe.js';

export interface PreviewOptions {
  /** Whether the conversion has already written the draft (see `draftOf`). */
  hasDraft?: boolean;
  threads: number;
  signal?: AbortSignal;
  onProgress?: (part: number) => void;
  /** Called with the process id of each long ffmpeg run. */
  onStart?: (pid: number) => void;
}

const MAX_AVCC_BYTES = 64;

/** The temporary file that holds a video's preview frames at the best quality, until they are appended. */
export const draftOf = (video: string): string => `${video}.preview`;

/** Appends a preview to a converted video that ends with its last sample. After a failure, discard the file. */
export async function addPreview(
  path: string,
  info: VideoInfo,
  options: PreviewOptions,
): Promise<void> {
  const files = { best: draftOf(path), lesser: `${path}.lesser` };
  try {
    // A preview cannot hold alpha, so a transparent video gets only the audio peaks.
    const encoding = info.hasAlpha ? undefined : encodeWithinBudget(path, files, info, options);
    const measuring = peaksOf(path, info, options.signal);
    // Wait for both, even if one fails, so that no ffmpeg is left running.
    await Promise.allSettled([encoding, measuring]);
    await appendPreview(path, await encoding, await measuring);
  } finally {
    await Promise.all(Object.values(files).map((file) => rm(file, { force: true })));
  }
}

/** The byte range of each packet, in stored order. */
export async function packetRanges(path: string, signal?: AbortSignal): Promise<PacketRange[]> {
  const ranges: PacketRange[] = [];
  const onLine = (line: string): void => {
    const [, size, start] = /size=(\d+)\|pos=(\d+)/.exec(line) ?? [];
    if (size) ranges.push({ start: Number(start), size: Number(size) });
  };
  const args = words('-of compact -show_entries packet=size,pos -ignore_editlist 1');
  await run('ffprobe', [...args, ...input(path)], signal, { read: byLine(onLine) });
  return ranges;
}

async function peaksOf(path: string, info: VideoInfo, signal?: AbortSignal): Promise<Uint8Array> {
  if (!info.hasAudio) return new Uint8Array();
  const { audio } = await readHeaders(path, signal);
  return measurePeaks(path, { channels: audio!.channels!, seconds: info.duration }, signal);
}

/** Encodes the best preview that fits the budget. If none fits, the video's own keyframes are cheap enough to use. */
async function encodeWithinBudget(
  video: string,
  files: { best: string; lesser: string },
  info: VideoInfo,
  { hasDraft, threads, signal, onProgress, onStart }: PreviewOptions,
): Promise<PreviewTrack | undefined> {
  const frames = Math.round(info.duration * info.frameRate);
  const peaks = info.hasAudio ? Math.ceil(PEAKS_PER_SECOND * info.duration) : 0;
  const tables = PREVIEW_HEADER_BYTES + MAX_AVCC_BYTES + 4 * frames + peaks;
  const budget = previewBudget(info, (await stat(video)).size) - tables;

  for (const [step, quality] of PREVIEW_QUALITIES.entries()) {
    const [source, target] = step === 0 ? [video, files.best] : [files.best, files.lesser];
    if (step > 0 || !hasDraft) {
      const args = previewArguments(info, quality, { source, target }, threads);
      const read = onFrames((done) => step === 0 && onProgress?.(done / frames));
      await run('ffmpeg', [...WITH_PROGRESS, ...args], signal, { read, onStart });
    }
    const ranges = await packetRanges(target, signal);
    if (ranges.length !== frames) throw new ProgramError('its preview could not be made');
    if (ranges.reduce((sum, { size }) => sum + size, 0) > budget) continue;
    return {
      path: target,
      ...previewSize(info, quality),
      gopFrames: quality.gopFrames,
      ranges,
    };
  }
  return undefined;
}
