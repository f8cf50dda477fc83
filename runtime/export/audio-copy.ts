import { AAC_PACKET } from '../../codec/read/audio/decode-packets.js';
import type { VideoFile } from '../../codec/read/video-file.js';
import type { EncodedPacket } from '../../codec/write/packets.js';
import { clamp } from '../../core/numbers.js';
import { TOLERANCE } from '../../core/time.js';
import type { Locator } from '../library/locate.js';
import { openUntil } from '../library/open-files.js';
import { isHeard, volumeAt } from '../sequence/levels.js';
import { clipTimeAt } from '../sequence/schedule.js';
import { rangeOf, type FramePlan } from './frame-plan.js';
import type { ExportJob } from './job.js';

/** Audio that goes into an export as it is. */
export interface AudioCopy {
  file: VideoFile;
  config: AudioDecoderConfig;
  /** In seconds into the video. */
  start: number;
}

/** In seconds. */
const BLOCK = 2;

/**
 * Set if all of an export's audio is one part of one video, which nothing changes. Packets cannot be joined without a
 * click, or cut to the sample anywhere but at a file's ends.
 */
export async function findAudioCopy(
  plan: FramePlan,
  library: Locator | undefined,
  signal: AbortSignal,
): Promise<AudioCopy | undefined> {
  const [only, ...others] = plan.items.filter(isHeard);
  const duration = plan.timeOf(plan.frames);
  if (!only.asset || others.length > 0 || only.start > 0 || only.end < duration) return undefined;
  const offset = clipTimeAt(only, 0);
  const isSteady =
    only.curve.every(({ at, ease }) => ease === 'linear' || at >= duration) &&
    [duration, ...only.curve.map(({ at }) => clamp(at, 0, duration))].every(
      (time) => Math.abs(clipTimeAt(only, time) - offset - time) < 1e-6,
    );
  if (!isSteady || [0, duration].some((time) => volumeAt(only, time) !== 1)) return undefined;

  const file = await openUntil(only.asset.src, library, signal);
  const clip = rangeOf(only, file.timeline);
  const start = clip.start + offset;
  if (offset < 0 || offset + duration > clip.duration + TOLERANCE) return undefined;
  const config = await file.worker.call(
    (remote) => remote.copyableAudio(file.id, start, start + duration),
    signal,
    file.closed,
  );
  return config && { file, config, start };
}

/** Each block waits for `turnOf` its end. */
export async function copyAudio(
  job: ExportJob,
  { file, config, start }: AudioCopy,
  turnOf: (time: number) => Promise<void>,
): Promise<void> {
  const { plan, worker, signal } = job;
  const [total, duration] = [plan.timeOf(plan.frames), AAC_PACKET / config.sampleRate];
  await worker.reply(worker.remote.describeAudio(config), signal);
  for (let time = 0; time < total; time += BLOCK) {
    await turnOf(time + BLOCK);
    // The packet that holds the first sample decodes rightly only after the one before it. The file's edit skips to that sample.
    const [from, to] = [time || -2 * duration, Math.min(total, time + BLOCK)].map(
      (each) => start + each,
    );
    const read = await file.worker.call(
      (remote, call) => remote.audioPackets(call, file.id, from, to),
      signal,
      file.closed,
    );
    const packets = read.map(({ time: at, data }): EncodedPacket => ({
      track: 'sound',
      time: at - start,
      duration,
      key: true,
      bytes: data,
    }));
    await worker.reply(worker.remote.copyAudio(packets), signal);
  }
}
