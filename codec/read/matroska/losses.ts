import { lastAtMost } from '../../../core/numbers.js';
import { firstSamples, rangeOfSample, type Samples, type VideoTrack } from '../tracks/demuxed.js';
import { isIntact, type MatroskaFile } from './elements.js';

/** The headers between two samples take fewer bytes than this, and a lost block with them takes more. */
const MAX_HEADER_BYTES = 48;

/**
 * Mediabunny passes over a cluster's damaged part. What follows would be decoded from the wrong
 * pictures, so it is emptied up to the next keyframe. Returns whether there was such a part.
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

/** Where a file's end was never written, the last block that has a header may have only zeros for its end. */
export async function dropZeroedEnd(video: VideoTrack, file: MatroskaFile): Promise<void> {
  const { samples } = video;
  const { end } = rangeOfSample(samples, samples.count - 1);
  const tail = await file.read({ start: end - 4, end: Math.min(file.size, end + 4) });
  if (samples.count > 1 && !tail.some(Boolean))
    video.samples = firstSamples(samples, samples.count - 1);
}
