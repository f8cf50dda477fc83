import { rm, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { FramewellError } from '../../core/errors.js';
import type { Limits } from '../limits.js';
import type { VideoInfo } from '../../core/video-record.js';
import { isTransparent } from './alpha.js';
import { normaliseArguments, posterArguments, type Files } from './arguments.js';
import { colourTableOf } from './colour-table.js';
import { findDamage } from './damage.js';
import { editedPackets, editsToApply, RAW_TIMES } from './edits.js';
import { onFrames, ProgramError, run, WITH_PROGRESS } from '../ffmpeg/run.js';
import { isStartNote, type FilterInputs } from './filters.js';
import { whatIsMissing } from './missing.js';
import { checkPixels, planConversion, type ConversionPlan } from './plan.js';
import { addPreview, draftOf } from './add-preview.js';
import { readHeaders, readPackets } from './probe.js';

export interface Conversion extends Files {
  /** Where to write a JPEG poster, if one is wanted. */
  poster?: string;
  limits: Limits;
  /** All cores but one by default. */
  threads?: number;
  signal?: AbortSignal;
  /** Called once the plan is known and before encoding starts, so that the caller can still abort. */
  onPlan?: (plan: ConversionPlan) => void;
  onProgress?: (part: number) => void;
  /** Called with the process id of each long ffmpeg run. */
  onStart?: (pid: number) => void;
}

export interface Converted extends VideoInfo {
  copied: boolean;
  /** A sentence that says what is missing from the result, if the source was damaged. */
  warning?: string;
}

export const defaultThreads = (): number => Math.max(1, availableParallelism() - 1);

/** Turns any video into the one format. If it fails, the caller removes what was written. */
export async function convert(conversion: Conversion): Promise<Converted> {
  const { source, target, poster, limits, signal, onProgress, onStart } = conversion;
  const { threads = defaultThreads() } = conversion;
  const headers = await readHeaders(source, signal);
  checkPixels(headers.video, limits);
  const probe = await readPackets(source, headers, signal);
  const edits = editsToApply(headers);
  const videoPackets = edits
    ? editedPackets((await readPackets(source, headers, signal, RAW_TIMES)).videoPackets, edits)
    : probe.videoPackets;
  const plan = planConversion({ ...probe, videoPackets }, limits);
  conversion.onPlan?.(plan);

  // The header states only the first frame's size, so the decoder enforces the limit as well.
  const decoderLimit = [
    '-max_pixels',
    String(Math.min(2 ** 31 - 1, Math.ceil(limits.pixels * 1.2) + 65_536)),
  ];
  const files = { source, target, preview: draftOf(target), colourTable: `${target}.cube` };
  const inputs: FilterInputs = { headers, plan, edits, colourTable: files.colourTable };

  /** Runs the conversion, and returns ffmpeg's error output. */
  async function normalise(): Promise<string> {
    let written = 0;
    const read = onFrames((frames) => {
      written = frames;
      onProgress?.(Math.min(0.99, written / plan.frames));
    });
    const restart = new AbortController();
    let starts = 0;
    const onLog = (text: string): void => {
      if (isStartNote(text) && ++starts > 1 && !inputs.changesSize && !plan.geometry.isCropped)
        restart.abort();
    };
    const args = [...WITH_PROGRESS, ...decoderLimit, ...normaliseArguments(inputs, files, threads)];
    const stop = AbortSignal.any([restart.signal, ...(signal ? [signal] : [])]);
    try {
      const errorLog = await run('ffmpeg', args, stop, { read, onStart, onLog });
      if (plan.conforms || written === plan.frames) return errorLog;
      throw new ProgramError('its pictures could not be decoded');
    } catch (error) {
      if (!restart.signal.aborted) throw error;
      inputs.changesSize = true;
      plan.conforms = false;
      return normalise();
    }
  }

  try {
    plan.info.hasAlpha = await isTransparent(source, headers, decoderLimit, signal, onStart);
    const table = colourTableOf(headers.video);
    if (table) await writeFile(files.colourTable, table);
    const errorLog = (await normalise()) + probe.errorLog;
    const damage = errorLog ? await findDamage(source, probe, plan, decoderLimit, signal) : [];
    const warning = whatIsMissing(probe, plan, damage);
    if (warning && plan.conforms) {
      // Encode after all: copied packets would pass the damage on to the browser's decoder, which fails on it.
      plan.conforms = false;
      await normalise();
    }
    await addPreview(target, plan.info, { hasDraft: true, threads, signal, onStart });
    if (poster)
      await run(
        'ffmpeg',
        ['-nostdin', ...posterArguments(plan, { source: target, target: poster })],
        signal,
      );
    return { ...plan.info, copied: plan.conforms, ...(warning && { warning }) };
  } catch (error) {
    throw error instanceof ProgramError ? conversionFailed(error.message, conversion) : error;
  } finally {
    for (const draft of [files.preview, files.colourTable]) await rm(draft, { force: true });
  }
}

/** Turns ffmpeg's error output into one sentence, which names none of the server's paths. */
function conversionFailed(errorLog: string, { source, target }: Files): FramewellError {
  if (errorLog.includes('No space left'))
    return new FramewellError('disk-full', 'The disk is full.');
  const lines = errorLog.split('\n').filter((line) => line !== 'Conversion failed!');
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
