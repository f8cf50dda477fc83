import { FramewellError } from '../../core/errors.js';
import type { CachedFile } from './bytes/cached-file.js';
import { demuxMp4 } from './mp4/demux.js';
import type { AudioTrack, Demuxed } from './tracks/demuxed.js';
import { damagedIndex } from './tracks/faults.js';
import { readPictures, type IndexedVideo } from './tracks/read-pictures.js';

export interface FileIndex extends IndexedVideo, Omit<Demuxed, 'video'> {}

/** If the audio outlasts the last frame by more seconds than this, that frame is held. Less is encoder padding. */
const MAX_AUDIO_PADDING = 0.5;

/** Beyond this, a frame's time in microseconds is no longer exact. */
const MAX_SECONDS = Number.MAX_SAFE_INTEGER / 1e6;

/** Reads the index of an MP4 or MOV, or builds it from the `demuxed` tables of another container. */
export async function readIndex(file: CachedFile, demuxed?: Demuxed): Promise<FileIndex> {
  try {
    const { video, ...rest } = demuxed ?? (await demuxMp4(file));
    const pictures = await readPictures(video, file);
    if (typeof rest.audio === 'object' && !rest.loss) holdLastFrame(pictures, endOf(rest.audio));
    const { starts, timescale } = pictures.timeline;
    if (!(starts.at(-1)! / timescale <= MAX_SECONDS)) throw damagedIndex();
    return { ...pictures, ...rest };
  } catch (thrown) {
    // mp4box's types declare every box as present, so a box missing from a damaged file causes a TypeError.
    throw thrown instanceof FramewellError ? thrown : damagedIndex(thrown);
  }
}

/** When the audio ends, in seconds on the file's clock. */
function endOf({ samples: { count, time, duration }, edits, timescale }: AudioTrack): number {
  const end = time[count - 1] + duration[count - 1];
  const ends = edits
    .filter(({ from }) => from < end)
    .map(({ at, from, to }) => at + Math.min(to, end) - from);
  return (ends.at(-1) ?? 0) / timescale;
}

/** Extends the last frame to `until`. A screen recorder writes no frames while nothing moves. */
function holdLastFrame(
  { timeline: { starts, timescale }, origin }: IndexedVideo,
  until: number,
): void {
  const end = Math.round((until - origin) * timescale);
  if (end > starts.at(-1)! + MAX_AUDIO_PADDING * timescale) starts[starts.length - 1] = end;
}
