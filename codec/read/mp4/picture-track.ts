import { classifierFor, type Classify } from '../bitstream/sample-kind.js';
import type { CachedFile } from '../bytes/cached-file.js';
import type { TimelineData } from '../timeline.js';
import type { Boxes, Trak } from './boxes.js';
import { applyEdits, readEdits } from './edits.js';
import { cutOff, damagedIndex, noPicture } from './faults.js';
import { readPictureFormats, type PictureFormat } from './picture-format.js';
import { countSamples, readSamples, type Samples } from './samples.js';

/**
 * What decoding needs of a video track. It is counted in three ways:
 * *samples* in the order they are stored and decoded, *pictures* in the order they come out of a
 * decoder, and *frames*, the pictures that the edit list shows.
 */
export interface PictureTrack extends Pick<
  Samples,
  'count' | 'offset' | 'size' | 'sync' | 'description'
> {
  readonly sampleOf: Uint32Array;
  readonly pictureOf: Uint32Array;
  readonly formats: (PictureFormat & { classify: Classify })[];
  /** Set if the browser has a software decoder for it: `'needed'` once its first choice has rejected it. */
  software?: 'possible' | 'needed';
}

export interface Pictures {
  track: PictureTrack;
  timeline: TimelineData;
  /** When frame 0 starts on the file's clock, in seconds. */
  origin: number;
}

export async function readPictures(boxes: Boxes, file: CachedFile): Promise<Pictures> {
  const trak = chooseFilm(boxes);
  const formats = readPictureFormats(boxes, trak).map((format) => ({
    ...format,
    classify: classifierFor(format.config),
  }));
  const { time, duration, ...samples } = readSamples(boxes, trak);
  const { count, offset, size, sync, description } = samples;
  const { timescale } = trak.mdia.mdhd;
  if (timescale === 0 || description.some((n) => n >= formats.length)) throw damagedIndex();
  if (offset.some((start, sample) => start + size[sample] > file.size)) throw cutOff();
  if (!sync.includes(1)) sync.fill(1);

  const sampleOf = presentationOrder(time);
  const pictureOf = new Uint32Array(count);
  const times = new Float64Array(count);
  sampleOf.forEach((sample, picture) => {
    pictureOf[sample] = picture;
    times[picture] = time[sample];
  });
  const track = { ...samples, sampleOf, pictureOf, formats };

  const lastLength = duration[sampleOf[count - 1]] || times[count - 1] - times[count - 2] || 1;
  const { pictures, starts, origin } = applyEdits(
    times,
    times[count - 1] + lastLength,
    await firstDecodablePicture(track, file),
    readEdits(boxes.moov, trak),
  );
  // Where every sample claims to be one, the claim says nothing about where groups begin.
  const keyFrames = sync.includes(0)
    ? pictures.map((_, frame) => frame).filter((frame) => sync[sampleOf[pictures[frame]]] === 1)
    : new Uint32Array();
  return {
    track,
    timeline: { timescale, starts, pictures, keyFrames },
    origin: origin / timescale,
  };
}

/** The film among covers, stills, chapter thumbnails and tracks that are switched off. */
function chooseFilm(boxes: Boxes): Trak {
  const ENABLED = 1;
  const candidates = (boxes.moov.traks ?? [])
    .filter((trak) => trak.mdia.hdlr.handler === 'vide')
    .map((trak) => ({ trak, count: countSamples(boxes, trak) }))
    .filter(({ count }) => count > 0)
    .map(({ trak, count }) => ({ trak, rank: (count > 1 ? 2 : 0) + (trak.tkhd.flags & ENABLED) }))
    .sort((a, b) => b.rank - a.rank);
  if (candidates.length > 0) return candidates[0].trak;
  const promised = boxes.moov.traks?.some((trak) => trak.mdia.hdlr.handler === 'vide');
  throw promised && boxes.moov.mvex ? cutOff() : noPicture();
}

function presentationOrder(time: Float64Array): Uint32Array {
  // An array's sort is linear on a list that is nearly in order. A typed array's is not.
  const order = Array.from(time.keys()).sort((a, b) => time[a] - time[b]);
  return Uint32Array.from(order);
}

/** A file cut from a longer one can start with pictures whose references were left behind. */
async function firstDecodablePicture(track: PictureTrack, file: CachedFile): Promise<number> {
  const key = track.sync.indexOf(1);
  if (track.pictureOf[key] === key) return key;
  const bytes = await file.read({
    start: track.offset[key],
    end: track.offset[key] + track.size[key],
  });
  const closed = track.formats[track.description[key]].classify(bytes) === 'key';
  return closed ? key : track.pictureOf[key];
}
