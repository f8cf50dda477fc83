import { readAvcRecord } from '../bitstream/avc-record.js';
import { avcRecordFrom } from '../bitstream/h264.js';
import type { CachedFile } from '../bytes/cached-file.js';
import type { TimelineData } from '../timeline.js';
import { rangeOfSample } from './demuxed.js';
import type { SampleRanges, Samples, StoredFormat, VideoTrack } from './demuxed.js';
import { applyEdits } from './edits.js';
import { damagedIndex } from './faults.js';
import { packetOf } from './packet.js';
import { ParameterSets } from './parameter-sets.js';
import { pictureFormatOf } from './picture-format.js';
import { ascendingOrder, orderInStream, reorderDepthOf } from './picture-order.js';
import type { PictureTrack } from './picture-track.js';

export interface IndexedVideo {
  track: PictureTrack;
  timeline: TimelineData;
  /** When frame 0 starts on the file's clock, in seconds. */
  origin: number;
}

export async function readPictures(video: VideoTrack, file: CachedFile): Promise<IndexedVideo> {
  const { samples, timescale, invisible } = video;
  const { count, time, duration, sync, description } = samples;
  if (!(timescale > 0) || description.some((n) => n >= video.formats.length)) throw damagedIndex();
  if (!sync.includes(1)) sync.fill(1);

  const byTime = ascendingOrder(time);
  const track = await trackOf(video, byTime, file);
  const shown = byTime.map((_, picture) => picture).filter((n) => !invisible?.has(byTime[n]));
  const times = Float64Array.from(shown, (picture) => time[byTime[picture]]);
  const first = await firstDecodablePicture(track, file);
  const firstShown = shown.findIndex((picture) => picture >= first);
  if (firstShown < 0) throw damagedIndex();

  const end = times.at(-1)! + lastLengthOf(times, duration[byTime[count - 1]], timescale);
  if (!(Math.max(end, -times[0]) <= Number.MAX_SAFE_INTEGER)) throw damagedIndex();
  const showing = applyEdits(times, end, firstShown, video.edits);
  const pictures = showing.pictures.map((n) => shown[n]);
  // If every sample is marked as a keyframe, the marks do not tell where GOPs begin.
  const keyFrames = sync.includes(0)
    ? pictures.map((_, frame) => frame).filter((frame) => sync[track.sampleOf[pictures[frame]]])
    : new Uint32Array();
  return {
    track,
    timeline: { timescale, starts: showing.starts, pictures, keyFrames },
    origin: showing.origin / timescale,
  };
}

/** The last frame's length. A browser's recording states 0 or 1 ms, and then the median of recent frames is used. */
function lastLengthOf(times: Float64Array, stated: number, timescale: number): number {
  if (stated > 0.0015 * timescale) return stated;
  const last = times.subarray(-101);
  const steps = last.subarray(1).map((time, n) => time - last[n]);
  return steps.sort()[steps.length >> 1] || stated || 1;
}

async function trackOf(
  video: VideoTrack,
  byTime: Uint32Array,
  file: CachedFile,
): Promise<PictureTrack> {
  const { samples, alpha, strippedHeader } = video;
  const { count, offset, size, sync, description } = samples;
  const stored = await Promise.all(
    video.formats.map((format, n) =>
      withParameterSets(format, description.indexOf(n), samples, file),
    ),
  );
  const mayLackOrder = reorderDepthOf(byTime) === 0 && stored.length === 1 && !strippedHeader;
  const { bitstream } = pictureFormatOf(stored[0], 0);
  const sampleOf = (mayLackOrder && (await orderInStream(samples, bitstream, file))) || byTime;
  const pictureOf = new Uint32Array(count);
  sampleOf.forEach((sample, picture) => (pictureOf[sample] = picture));

  const depth = reorderDepthOf(sampleOf);
  const formats = stored.map((format) => pictureFormatOf(format, depth));
  const colour = { offset, size };
  const track: PictureTrack = {
    ...{ count, sync, description, sampleOf, pictureOf, formats, strippedHeader },
    ...(alpha ? spanning(colour, alpha) : colour),
    parts: alpha && { colour, alpha, format: pictureFormatOf(alpha.format, depth) },
    isInOrder: mayLackOrder && depth === 0,
  };
  if (bitstream.parameterSets && !alpha) track.parameterSets = new ParameterSets(track, file);
  return track;
}

/** Some H.264 tracks keep their parameter sets in their samples only. */
async function withParameterSets(
  format: StoredFormat,
  firstSample: number,
  samples: Samples,
  file: CachedFile,
): Promise<StoredFormat> {
  const { codec, description: stated = new Uint8Array() } = format;
  if (!codec.startsWith('avc') || readAvcRecord(stated).sps.length > 0) return format;
  const key = Math.max(0, samples.sync.indexOf(1, Math.max(0, firstSample)));
  const description = avcRecordFrom(await file.read(rangeOfSample(samples, key)), stated);
  if (!description) throw damagedIndex();
  return { ...format, description };
}

function spanning(colour: SampleRanges, alpha: SampleRanges): SampleRanges {
  const offset = colour.offset.map((start, n) =>
    alpha.size[n] ? Math.min(start, alpha.offset[n]) : start,
  );
  const endOf = (places: SampleRanges, n: number): number => rangeOfSample(places, n).end;
  const size = colour.size.map((_, n) => Math.max(endOf(colour, n), endOf(alpha, n)) - offset[n]);
  return { offset, size };
}

/** A file cut from a longer one can start with pictures whose references were cut away. */
async function firstDecodablePicture(track: PictureTrack, file: CachedFile): Promise<number> {
  const key = track.sync.indexOf(1);
  if (track.pictureOf[key] === key) return key;
  const { kind } = packetOf(track, key, await file.read(rangeOfSample(track, key)));
  return kind === 'key' ? key : track.pictureOf[key];
}
