import { checkBrowser } from '../../codec/check-browser.js';
import { bitrateFor, type WritePlan } from '../../codec/write/plan.js';
import { Recording } from '../../codec/write/recording.js';
import { datedName, safeFileName } from '../../core/file-name.js';
import { oneOf, refuse, within } from '../../core/option-checks.js';
import type { Size } from '../../core/size.js';
import { claim } from '../capture/claim.js';
import { removeExpired } from '../capture/stored-takes.js';
import { RESOLUTIONS, takeSize } from '../../core/take-size.js';
import type { Scene } from '../movie/scene.js';
import type { Canvas } from '../render/renderer.js';
import { CanvasSource } from './canvas-source.js';
import { FrameSender } from './frame-sender.js';
import type { FrameSource } from './frame-source.js';
import { LiveTake } from './live-take.js';
import { watchPointer } from './pointer-watch.js';
import type { RecordOptions, SteppedOptions } from './record-options.js';
import { SteppedTake } from './stepped-take.js';
import { isMislabelled } from './tab-colour.js';
import type { Take } from './take.js';
import { audioNodesIn, sampleRateFor, TakeAudio } from './take-audio.js';
import { TrackSource } from './track-source.js';

export type RecordSource = Canvas | MediaStreamTrack;

/** Starts recording a canvas or a video track in real time, and resolves once the encoders are ready. */
export function record(source: RecordSource, options?: RecordOptions): Promise<Take>;
/** With `realTime: false`, the take advances one frame at a time, however long each frame takes. */
export function record(source: Canvas | Scene, options: SteppedOptions): Promise<Take>;
export async function record(
  source: RecordSource | Scene,
  options: RecordOptions | SteppedOptions = {},
): Promise<Take> {
  checkBrowser('encode');
  if (typeof source !== 'object' || !source)
    refuse('The source', 'a canvas or a video track', source);
  if (options.realTime !== false) return recordLive(source as RecordSource, options);
  if ('draw' in source || 'getContext' in source) return SteppedTake.start(source, options);
  return refuse('The source', 'a canvas or a scene', source);
}

async function recordLive(source: RecordSource, options: RecordOptions): Promise<Take> {
  const settings = checkedSettings(options);
  const stopping = claim(source);
  try {
    const pointer = !!options.pointer && 'style' in source;
    const mislabelled = 'getSettings' in source && (await isMislabelled(source));
    const frames = await frameSourceOf(source);
    stopping.signal.addEventListener('abort', () => frames.close());
    const resolution = oneOf('resolution', options.resolution ?? 'source', RESOLUTIONS);
    const size = takeSize(frames.size, resolution);
    const bitrate = within('bitrate', options.bitrate ?? bitrateFor(size, settings.fps), 1e4, 1e9);
    const plan = { ...settings, ...size, bitrate, mislabelled, pointer };
    return await begin(source, frames, plan, options, stopping);
  } catch (error) {
    stopping.abort();
    throw error;
  }
}

async function begin(
  input: RecordSource,
  source: FrameSource,
  plan: WritePlan,
  options: RecordOptions,
  stopping: AbortController,
): Promise<Take> {
  const { drawAt, tick, playback } = options;
  await removeExpired();
  const recording = await Recording.open(plan, options.processor);
  try {
    const clockOffset = await recording.worker.clockOffset();
    const nodes = audioNodesIn(options.audio);
    const audio = nodes.length > 0 ? await TakeAudio.open(nodes, recording.worker) : undefined;
    stopping.signal.addEventListener('abort', () => drawAt?.(null));
    await drawAt?.({ width: plan.width, height: plan.height });
    recording.failed.throwIfAborted();
    const pointer = plan.pointer
      ? watchPointer(input as HTMLCanvasElement, stopping.signal)
      : undefined;
    const sender = new FrameSender(recording.worker, clockOffset, plan, pointer);
    return new LiveTake({ plan, recording, source, sender, audio, tick, playback, stopping });
  } catch (error) {
    await recording.finish(0);
    throw error;
  }
}

function checkedSettings(options: RecordOptions): Omit<WritePlan, keyof Size | 'bitrate'> {
  const { name = '', fps = 60, format = 'mp4', audio, maxBytes = Infinity } = options;
  return {
    kind: 'take',
    name: safeFileName(String(name)) || datedName('Recording'),
    containers: [oneOf('format', format, ['mp4', 'mkv'])],
    fps: oneOf('fps', fps, [30, 60]),
    sampleRate: sampleRateFor(audioNodesIn(audio)),
    maxBytes: within('maxBytes', maxBytes, 1e5, Infinity),
  };
}

async function frameSourceOf(source: RecordSource): Promise<FrameSource> {
  if ('getContext' in source) return new CanvasSource(source);
  if ('readyState' in source && 'kind' in source) return TrackSource.open(source);
  return refuse('The source', 'a canvas or a video track', source);
}
