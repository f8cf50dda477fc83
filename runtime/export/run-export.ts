import { checkBrowser } from '../../codec/check-browser.js';
import { BT709, type YuvColour } from '../../codec/colour.js';
import { SAMPLE_RATE } from '../../codec/write/audio/stereo.js';
import { bitrateFor, type WritePlan } from '../../codec/write/plan.js';
import { Recording } from '../../codec/write/recording.js';
import { unlessAborted } from '../../core/abort.js';
import { badArgument, FramewellError } from '../../core/errors.js';
import { datedName, safeFileName } from '../../core/file-name.js';
import { clamp } from '../../core/numbers.js';
import { refuse, within } from '../../core/option-checks.js';
import { sizeText, type Size } from '../../core/size.js';
import { SHORTEST_SIDE } from '../../core/take-size.js';
import { DAY } from '../../core/time.js';
import { findClip, type VideoAsset } from '../asset/asset.js';
import { parseAsset } from '../asset/parse-asset.js';
import { removeExpired } from '../capture/stored-takes.js';
import type { Locator } from '../library/locate.js';
import { openUntil } from '../library/open-files.js';
import { trackProgress } from '../movie/progress.js';
import { useExactColours } from '../render/software-colours.js';
import { isHeard } from '../sequence/levels.js';
import { Schedule } from '../sequence/schedule.js';
import type { Sequence } from '../sequence/sequence.js';
import { checkDrawFunction } from '../sequence/stills.js';
import { copyAudio, findAudioCopy, type AudioCopy } from './audio-copy.js';
import { mixAudio } from './audio-mix.js';
import { planClip, planSequence, type FramePlan } from './frame-plan.js';
import { fitsExport } from './item-source.js';
import type { ExportJob } from './job.js';
import { Interleaving } from './interleaving.js';
import type { ExportClipOptions, ExportResult, ExportSequenceOptions } from './options.js';
import { VideoExport } from './video-export.js';

/** The bitrate of encoded frames as a multiple of the source's: beside copied frames, and in a longer run. */
const HEADROOM = { atJoin: 4, sustained: 1.5 };
const MAX_BITRATE = 200e6;

export async function runClipExport(
  given: VideoAsset,
  options: ExportClipOptions,
): Promise<ExportResult> {
  const asset = parseAsset(given);
  const { clip = null, library } = options;
  const name =
    options.name ?? (clip === null ? asset.name : `${asset.name} - ${findClip(asset, clip).name}`);
  return runExport({ ...options, name }, async (signal) =>
    planClip(asset, clip, await openUntil(asset.src, library, signal)),
  );
}

export async function runSequenceExport(
  sequence: Sequence,
  options: ExportSequenceOptions,
): Promise<ExportResult> {
  const schedule = new Schedule(sequence);
  checkDrawFunction(schedule.sequence, options.draw);
  if (schedule.frames === 0)
    throw badArgument('The sequence has no items, so there is nothing to export.');
  if (schedule.duration > DAY) refuse('An export', 'at most a day long', `${schedule.duration} s`);
  return runExport(options, () => Promise.resolve(planSequence(schedule)));
}

async function runExport(
  options: ExportSequenceOptions,
  makePlan: (signal: AbortSignal) => Promise<FramePlan>,
): Promise<ExportResult> {
  checkBrowser('encode');
  options.signal?.throwIfAborted();
  if (options.bitrate !== undefined) within('bitrate', options.bitrate, 1e4, 1e9);
  const stop = new AbortController();
  const { signal } = stop;
  options.signal?.addEventListener('abort', () => stop.abort(options.signal!.reason), { signal });
  signal.addEventListener('abort', useExactColours());
  try {
    const [plan] = await Promise.all([makePlan(signal), removeExpired()]);
    const { library, draw } = options;
    const hasAudio = options.audio !== false && plan.items.some(isHeard);
    const audio = hasAudio ? ((await findAudioCopy(plan, library, signal)) ?? 'mix') : undefined;
    const settings = {
      ...(await settingsFor(plan, options, signal)),
      sampleRate: audio === 'mix' ? SAMPLE_RATE : undefined,
    };
    const recording = await Recording.open(settings);
    recording.failed.addEventListener('abort', () => stop.abort(recording.failed.reason));
    const { width, height, colour } = settings;
    const job = {
      plan,
      size: { width, height },
      colour,
      worker: recording.worker,
      library,
      draw,
      signal,
    };
    const copied = await writeTracks(job, audio, options).catch(async (error: unknown) => {
      stop.abort(error);
      await recording.abandon();
      throw signal.reason;
    });

    const { frames } = plan;
    const duration = plan.timeOf(frames);
    const take = await recording.finish(duration * settings.fps);
    if (!signal.aborted && take?.frames !== frames)
      stop.abort(
        new FramewellError('encoder-failed', "The browser's encoder left frames out. Try again."),
      );
    await take?.discard({ after: signal.aborted ? 0 : DAY });
    signal.throwIfAborted();
    const { file, discard } = take!;
    return {
      file,
      width,
      height,
      frames,
      duration,
      copied,
      encoded: frames - copied,
      discard: () => discard(),
    };
  } finally {
    stop.abort();
  }
}

/** Returns how many frames were copied. */
async function writeTracks(
  job: ExportJob,
  audio: AudioCopy | 'mix' | undefined,
  { onProgress }: ExportSequenceOptions,
): Promise<number> {
  const { plan, signal } = job;
  const [video, interleaving] = [new VideoExport(job), new Interleaving()];
  const progress = trackProgress(plan.frames, plan.fps);
  async function writeVideo(): Promise<void> {
    await video.run(
      (time) => interleaving.videoAt(time),
      (frames) => onProgress?.(progress(frames)),
    );
    await interleaving.videoAt(Infinity);
  }
  async function writeAudio(): Promise<void> {
    const turnOf = (time: number): Promise<void> => interleaving.audioTo(time);
    if (audio) await (audio === 'mix' ? mixAudio(job, turnOf) : copyAudio(job, audio, turnOf));
    await interleaving.audioTo(Infinity);
  }
  await unlessAborted(Promise.all([writeVideo(), writeAudio()]), signal);
  return video.copied;
}

async function settingsFor(
  plan: FramePlan,
  options: ExportSequenceOptions,
  signal: AbortSignal,
): Promise<WritePlan & { colour: YuvColour }> {
  // H.264 needs even sides. Scaling by a pixel would blur the picture, so an odd one is cropped.
  const size = { width: plan.width & ~1, height: plan.height & ~1 };
  if (Math.min(size.width, size.height) < SHORTEST_SIDE)
    refuse("An export's size", `at least ${SHORTEST_SIDE} each way`, sizeText(plan));
  const { colour, bitrate, mayCopy } = await mainVideoOf(plan, size, options.library, signal);
  const bitrateWith = (headroom: number): number =>
    options.bitrate ??
    Math.round(clamp(bitrate * headroom, 2 * bitrateFor(size, plan.fps), MAX_BITRATE));
  return {
    kind: 'export',
    name: safeFileName(String(options.name ?? '')) || datedName('Export'),
    containers: ['mp4'],
    temporary: true,
    ...size,
    fps: plan.fps,
    timescale: plan.timescale,
    colour,
    bitrate: bitrateWith(mayCopy ? HEADROOM.atJoin : HEADROOM.sustained),
    sustainedBitrate: bitrateWith(HEADROOM.sustained),
  };
}

/** The file takes its colour space from the video that it shows most of, so that this one needs no conversion. */
async function mainVideoOf(
  plan: FramePlan,
  size: Size,
  library: Locator | undefined,
  signal: AbortSignal,
): Promise<{ colour: YuvColour; bitrate: number; mayCopy: boolean }> {
  const seconds = new Map<string, number>();
  for (const { asset, start, end } of plan.items)
    if (asset) seconds.set(asset.src, (seconds.get(asset.src) ?? 0) + end - start);
  const [[src] = []] = [...seconds].sort(([, a], [, b]) => b - a);
  if (!src) return { colour: BT709, bitrate: 0, mayCopy: false };
  const file = await openUntil(src, library, signal);
  const {
    colour = BT709,
    bitsPerFrame,
    record,
  } = await file.worker.call((remote) => remote.streamFacts(file.id), signal, file.closed);
  const scale = Math.min(1, (size.width * size.height) / (file.width * file.height));
  const mayCopy = record !== undefined && fitsExport(file, { plan, size });
  return { colour, bitrate: bitsPerFrame * plan.fps * scale, mayCopy };
}
