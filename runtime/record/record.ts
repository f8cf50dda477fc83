import { checkBrowser } from '../../codec/check-browser.js';
import type { Size } from '../../core/size.js';
import {
  bitrateFor,
  type Container,
  type WritePlan,
  type Processor,
} from '../../codec/write/plan.js';
import { Recording } from '../../codec/write/recording.js';
import type { Scene } from '../movie/scene.js';
import { SteppedTake, type SteppedOptions } from './stepped-take.js';
import type { Playback } from '../playback/playback.js';
import type { Canvas } from '../render/renderer.js';
import { CanvasSource } from './canvas-source.js';
import { claim } from '../capture/claim.js';
import type { FrameSource } from './frame-source.js';
import { datedName, safeFileName } from '../../core/file-name.js';
import { LiveTake } from './live-take.js';
import { oneOf, refuse, within } from '../../core/option-checks.js';
import { FrameSender } from './frame-sender.js';
import { watchPointer } from './pointer-watch.js';
import { removeExpired } from '../capture/stored-takes.js';
import { isMislabelled } from './tab-colour.js';
import { audioNodesIn, sampleRateFor, TakeAudio } from './take-audio.js';
import { RESOLUTIONS, takeSize, type Resolution } from '../capture/take-size.js';
import type { Take } from './take.js';
import { TrackSource } from './track-source.js';

export type RecordSource = Canvas | MediaStreamTrack;

export interface RecordOptions {
  realTime?: true;
  /** "Recording" with the date and time by default. */
  name?: string;
  /** 60 by default. */
  fps?: 30 | 60;
  resolution?: Resolution;
  format?: Container;
  /** In bits a second. By default 10 million at 1080p60, and in proportion. */
  bitrate?: number;
  /** What this node plays is the take's sound. Several, of any contexts, are mixed. */
  audio?: AudioNode | AudioNode[] | null;
  /** Draws the mouse pointer into the take of a canvas. */
  pointer?: boolean;
  /** The take ends before its file would be larger. */
  maxBytes?: number;
  /** The time that its players spend `waiting` is left out. */
  playback?: Playback;
  /** Asks the host to draw at the take's size, and at the end, with null, at its own again. */
  drawAt?: (size: Size | null) => unknown;
  /** Runs one step of the host's loop. It is called at the take's rate while the page is hidden. */
  tick?: () => void;
  /** Where pictures are converted. By default on the GPU, unless that is a software one. */
  processor?: Processor;
}

/** Starts a take, and resolves once the encoders are ready. See docs/recording.md. */
export function record(source: RecordSource, options?: RecordOptions): Promise<Take>;
/** Starts a take that moves on one frame at a time. See docs/movies.md. */
export function record(source: Canvas | Scene, options: SteppedOptions): Promise<Take>;
export async function record(
  source: RecordSource | Scene,
  options: RecordOptions | SteppedOptions = {},
): Promise<Take> {
  checkBrowser('encode');
  if (typeof source !== 'object' || !source)
    refuse('The source', 'a canvas or a video track', source);
  if (options.realTime !== false) return recordLive(source as RecordSource, options);
  const steppable = 'draw' in source || 'getContext' in source;
  return steppable
    ? SteppedTake.start(source, options)
    : refuse('The source', 'a canvas or a scene', source);
}

async function recordLive(source: RecordSource, options: RecordOptions): Promise<Take> {
  const settings = checkedSettings(options);
  const stopping = claim(source);
  try {
    const pointer = !!options.pointer && 'style' in source;
    const mislabelled = 'getSettings' in source && (await isMislabelled(source));
    const frames = await frameSourceOf(source);
    stopping.signal.addEventListener('abort', () => frames.close());
    const size = takeSize(
      frames.size,
      oneOf('resolution', options.resolution ?? 'source', RESOLUTIONS),
    );
    const bitrate = within('bitrate', options.bitrate ?? bitrateFor(size, settings.fps), 1e4, 1e9);
    return await begin(
      source,
      frames,
      { ...settings, ...size, bitrate, mislabelled, pointer },
      options,
      stopping,
    );
  } catch (error) {
    stopping.abort();
    throw error;
  }
}

async function begin(
  source: RecordSource,
  frames: FrameSource,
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
      ? watchPointer(source as HTMLCanvasElement, stopping.signal)
      : undefined;
    const sender = new FrameSender(recording.worker, clockOffset, plan, pointer);
    return new LiveTake({
      plan,
      recording,
      source: frames,
      sender,
      audio,
      tick,
      playback,
      stopping,
    });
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
