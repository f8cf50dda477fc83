import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { FramewellError } from '../../codec/errors.js';
import type { Limits } from '../limits.js';
import type { VideoInfo } from '../../codec/video-record.js';
import { normaliseArguments, posterArguments, type Files } from './arguments.js';
import { findDamage } from './damage.js';
import { onFrames, ProgramError, run } from './ffmpeg.js';
import { whatIsMissing } from './missing.js';
import { checkPixels, planConversion, type Plan } from './plan.js';
import { addPreview, draftOf } from './add-preview.js';
import { readHeaders, readPackets } from './probe.js';

export interface Conversion extends Files {
  /** Where to write a JPEG of it, if anywhere. */
  poster?: string;
  limits: Limits;
  /** All cores but one by default. */
  threads?: number;
  signal?: AbortSignal;
  /** Called before the long work, which it may abort. */
  onPlan?: (plan: Plan) => void;
  onProgress?: (part: number) => void;
  /** Names the process that does the long work. */
  onStart?: (pid: number) => void;
}

export interface Converted extends VideoInfo {
  copied: boolean;
  /** What is missing from it, in a sentence. */
  warning?: string;
}

export const defaultThreads = (): number => Math.max(1, availableParallelism() - 1);

/** Turns any video into the one format. If it fails, the caller removes what was written. */
export async function convert(conversion: Conversion): Promise<Converted> {
  const { source, target, poster, limits, signal, onProgress, onStart } = conversion;
  const { threads = defaultThreads() } = conversion;
  const headers = await readHeaders(source, signal);
  checkPixels(headers.picture, limits);
  const probe = await readPackets(source, headers, signal);
  const plan = planConversion(probe, limits);
  conversion.onPlan?.(plan);

  // The header's size is only the first picture's.
  const guard = [
    '-max_pixels',
    String(Math.min(2 ** 31 - 1, Math.ceil(limits.pixels * 1.2) + 65_536)),
  ];

  const preview = draftOf(target);

  /** Gives ffmpeg's complaints. */
  async function normalise(conforms: boolean): Promise<string> {
    let written = 0;
    const progress = onFrames((frames) => {
      written = frames;
      onProgress?.(Math.min(0.99, written / plan.frames));
    });
    const args = normaliseArguments(
      headers,
      { ...plan, conforms },
      { source, target, preview },
      threads,
    );
    const flags = ['-nostdin', '-progress', 'pipe:1', ...guard];
    const complaints = await run('ffmpeg', [...flags, ...args], signal, progress, onStart);
    if (conforms || written === plan.frames) return complaints;
    throw new ProgramError('its pictures could not be decoded');
  }

  try {
    const complaints = (await normalise(plan.conforms)) + probe.complaints;
    const damage = complaints ? await findDamage(source, probe, plan, guard, signal) : [];
    const warning = whatIsMissing(probe, plan, damage);
    // A copy would hand the damage on to the browser's decoder, which fails on it.
    if (warning && plan.conforms) await normalise(false);
    await addPreview(target, plan.info, { hasDraft: true, threads, signal, onStart });
    if (poster)
      await run(
        'ffmpeg',
        ['-nostdin', ...posterArguments(plan, { source: target, target: poster })],
        signal,
      );
    return { ...plan.info, copied: plan.conforms && !warning, ...(warning && { warning }) };
  } catch (error) {
    throw error instanceof ProgramError ? conversionFailed(error.message, conversion) : error;
  } finally {
    await rm(preview, { force: true });
  }
}

/** Puts ffmpeg's complaints into one sentence, which names none of the server's paths. */
function conversionFailed(complaints: string, { source, target }: Files): FramewellError {
  if (complaints.includes('No space left'))
    return new FramewellError('disk-full', 'The disk is full.');
  const lines = complaints.split('\n').filter((line) => line !== 'Conversion failed!');
  const cause = (
    lines.find((line) => /No such filter|Unknown encoder|not found/.test(line)) ??
    lines.at(-1) ??
    'it gave no reason'
  )
    .replaceAll(source, 'the source')
    .replaceAll(target, 'the output')
    .replace(/\.$/, '');
  return new FramewellError('conversion-failed', `ffmpeg could not convert the video: ${cause}.`);
}
