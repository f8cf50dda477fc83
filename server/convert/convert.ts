import { availableParallelism } from 'node:os';
import { FramewellError } from '../../codec/errors.js';
import type { Limits } from '../limits.js';
import type { VideoInfo } from '../../codec/video-record.js';
import { normaliseArguments, posterArguments, type Files } from './arguments.js';
import { ProgramError, run } from './ffmpeg.js';
import { checkPixels, planConversion } from './plan.js';
import { readHeaders, readPackets } from './probe.js';

export interface Conversion extends Files {
  /** Where to write a JPEG of it, if anywhere. */
  poster?: string;
  limits: Limits;
  /** All cores but one by default. */
  threads?: number;
  signal?: AbortSignal;
  onProgress?: (part: number) => void;
  /** Names the process that does the long work. */
  onStart?: (pid: number) => void;
}

/** Turns any video into the one format. If it fails, the caller removes what was written. */
export async function convert(conversion: Conversion): Promise<VideoInfo & { copied: boolean }> {
  const { source, target, poster, limits, signal, onProgress, onStart } = conversion;
  const { threads = Math.max(1, availableParallelism() - 1) } = conversion;
  const headers = await readHeaders(source, signal);
  checkPixels(headers.picture, limits);
  const plan = planConversion(await readPackets(source, headers, signal), limits);

  // The header's size is only the first picture's.
  const guard = [
    '-max_pixels',
    String(Math.min(2 ** 31 - 1, Math.ceil(limits.pixels * 1.2) + 65_536)),
  ];
  let written = 0;
  try {
    const args = [
      '-nostdin',
      '-progress',
      'pipe:1',
      ...guard,
      ...normaliseArguments(headers, plan, conversion, threads),
    ];
    await run(
      'ffmpeg',
      args,
      signal,
      (line) => {
        const [name, value] = line.split('=');
        if (name === 'frame') written = Number(value);
        if (name === 'progress') onProgress?.(Math.min(0.99, written / plan.frames));
      },
      onStart,
    );
    if (!plan.conforms && written !== plan.frames)
      throw new ProgramError('its pictures could not be decoded');
    if (poster)
      await run(
        'ffmpeg',
        ['-nostdin', ...posterArguments(plan, { source: target, target: poster })],
        signal,
      );
  } catch (error) {
    throw error instanceof ProgramError ? conversionFailed(error.message, conversion) : error;
  }
  return { ...plan.info, copied: plan.conforms };
}

/** Puts ffmpeg's complaints into one sentence, which names none of the server's paths. */
function conversionFailed(complaints: string, { source, target }: Files): FramewellError {
  if (complaints.includes('No space left'))
    return new FramewellError('disk-full', 'The disk is full.');
  const lines = complaints.split('\n');
  const cause = (
    lines.find((line) => /No such filter|Unknown encoder|not found/.test(line)) ?? lines.at(-1)!
  )
    .replace(/^\[.*?\] /, '')
    .replaceAll(source, 'the source')
    .replaceAll(target, 'the output')
    .replace(/\.$/, '');
  return new FramewellError('conversion-failed', `ffmpeg could not convert the video: ${cause}.`);
}
