import { lastAtMost } from '../../../core/numbers.js';
import { firstSamples, rangeOfSample, type Samples, type VideoTrack } from '../tracks/demuxed.js';
import { isIntact, type MatroskaFile } from './elements.js';

/** The headers between two adjacent samples take fewer bytes than this. A larger gap may hide a lost block. */
const MAX_HEADER_BYTES = 48;

/**
 * Mediabunny skips the damaged part of a cluster. The samples after it would be decoded from the wrong references, so
 * their sizes are set to 0 up to the next keyframe. Returns whether any damage was found.
 */
export async function markLosses(
  video: VideoTrack,
  audio: Samples | undefined,
  file: MatroskaFile,
): Promise<boolean> {
  const { count, offset, size, sync, time } = video.samples;
  const earliestFrom = time.slice();
  for (let n = count - 2; n >= 0; n--) earliestFrom[n] = Math.min(time[n], earliestFrom[n + 1]);
  const usualStep = video.samples.duration.toSorted()[count >> 1];

  const lost: number[] = [];
  for (let n = 1, latest = time[0]; n < count; latest = Math.max(latest, time[n++])) {
    if (earliestFrom[n] - latest <= 1.5 * usualStep) continue;
    const gap = { start: offset[n - 1] + size[n - 1], end: offset[n] };
    const [first, last] = [gap.start, gap.end].map((at) => lastAtMost(audio?.offset ?? [], at) + 1);
    const known = [...(audio?.size.subarray(first, last) ?? []), video.alpha?.size[n - 1] ?? 0];
    const explained = known.reduce((sum, bytes) => sum + bytes + 8, MAX_HEADER_BYTES);
    if (gap.end - gap.start > explained && !(await isIntact(file, gap))) lost.push(n);
  }
  for (const first of lost) for (let n = first; n < count && !sync[n]; n++) size[n] = 0;
  return lost.length > 0;
}

/** Drops the last sample if it ends in zeros, as it may when the end of the file was never written. */
export async function dropZeroedEnd(video: VideoTrack, file: MatroskaFile): Promise<void> {
  const { samples } = video;
  const { end } = rangeOfSample(samples, samples.count - 1);
  const tail = await file.read({ start: end - 4, end: Math.min(file.size, end + 4) });
  if (samples.count > 1 && !tail.some(Boolean))
    video.samples = firstSamples(samples, samples.count - 1);
}
