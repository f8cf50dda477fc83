import { ALPHA_TRACK_NAME } from '../../../core/formats/alpha-track.js';
import type { CachedFile } from '../bytes/cached-file.js';
import { pcmSampleBytes } from '../tracks/pcm.js';
import { firstSamples, rangeOfSample } from '../tracks/demuxed.js';
import type { AlphaStream, Demuxed, Samples, AudioTrack } from '../tracks/demuxed.js';
import { cutOff, noPicture } from '../tracks/faults.js';
import { readBoxes, type Boxes, type Trak } from './boxes.js';
import { readEdits } from './edit-list.js';
import { countSamples, readPcmSamples, readSamples } from './samples.js';
import { readAudioFormat } from './audio-format.js';
import { readVideoFormats } from './video-format.js';

const ENABLED = 1;

/** Reads the index of an MP4 or MOV into typed arrays. Nothing of the parser is kept. */
export async function demuxMp4(file: CachedFile): Promise<Demuxed> {
  const boxes = await readBoxes(file);
  const { moov } = boxes;
  const trak = chooseVideoTrack(boxes);
  const formats = readVideoFormats(moov, trak);
  const listed = readSamples(boxes, trak);
  const alpha = readAlpha(boxes, listed);
  const audio = readAudio(boxes);
  const audioTrack = typeof audio === 'object' ? audio : undefined;

  const countWhole = (samples: Samples): number => {
    const cut = samples.offset.findIndex((start, n) => start + samples.size[n] > file.size);
    return cut < 0 ? samples.count : cut;
  };
  const tracks = [listed, alpha ?? listed, audioTrack?.samples ?? listed];
  const [colourCount, alphaCount, audioCount] = tracks.map(countWhole);
  const samples = firstSamples(listed, Math.min(colourCount, alphaCount));
  if (samples.count === 0) throw cutOff();
  const isCutOff = boxes.endsInIndex || tracks.some((track) => countWhole(track) < track.count);
  const mayBeConverted = boxes.indexFirst && !moov.mvex && moov.traks.length <= (alpha ? 3 : 2);
  const ends = tracks.map((track) => rangeOfSample(track, track.count - 1).end);

  const { timescale } = trak.mdia.mdhd;
  return {
    video: { samples, timescale, formats, edits: readEdits(moov, trak), alpha },
    audio: audioTrack
      ? { ...audioTrack, samples: firstSamples(audioTrack.samples, audioCount) }
      : audio,
    loss: isCutOff ? 'cut-off' : undefined,
    previewStart: mayBeConverted ? Math.max(...ends) : undefined,
  };
}

const tracksOf = ({ moov }: Boxes, handler: string): Trak[] =>
  moov.traks.filter((trak) => trak.mdia?.hdlr?.handler === handler);

const isAlpha = (trak: Trak): boolean => trak.mdia.hdlr.name === ALPHA_TRACK_NAME;

/** Picks the main video track over cover art, stills, chapter thumbnails and disabled tracks. */
function chooseVideoTrack(boxes: Boxes): Trak {
  const traks = tracksOf(boxes, 'vide');
  const candidates = traks
    .map((trak) => ({ trak, count: countSamples(boxes, trak) }))
    .filter(({ count }) => count > 0)
    .map(({ trak, count }) => ({ trak, rank: (count > 1 ? 2 : 0) + (trak.tkhd.flags & ENABLED) }))
    .sort((a, b) => b.rank - a.rank);
  if (candidates.length > 0) return candidates[0].trak;
  throw traks.length > 0 && boxes.moov.mvex ? cutOff() : noPicture();
}

/** A converted video's alpha track. It is ignored if its times differ from the colour's, as after re-encoding. */
function readAlpha(boxes: Boxes, colour: Samples): (AlphaStream & Samples) | undefined {
  const trak = tracksOf(boxes, 'vide').slice(1).find(isAlpha);
  if (!trak) return undefined;
  const samples = readSamples(boxes, trak);
  const fits = colour.time.every(
    (time, n) => time - colour.time[0] === samples.time[n] - samples.time[0],
  );
  if (!fits) return undefined;
  return { ...samples, format: readVideoFormats(boxes.moov, trak)[0], premultiplied: true };
}

function readAudio(boxes: Boxes): Demuxed['audio'] {
  const traks = tracksOf(boxes, 'soun').sort(
    (a, b) => (b.tkhd?.flags & ENABLED) - (a.tkhd?.flags & ENABLED),
  );
  let unreadable: string | undefined;
  for (const trak of traks) {
    try {
      if (countSamples(boxes, trak) === 0) continue;
      const track = readAudioTrack(boxes, trak);
      if (track) return track;
    } catch {
      // Damaged audio must not stop the video from opening. It is reported when it is played.
    }
    unreadable ??= trak.sampleEntries[0]?.type ?? 'unknown';
  }
  return unreadable;
}

function readAudioTrack(boxes: Boxes, trak: Trak): AudioTrack | undefined {
  const { timescale } = trak.mdia.mdhd;
  const format = readAudioFormat(trak.sampleEntries[0], timescale);
  if (!format || timescale === 0) return undefined;
  const { config, delay = 0 } = format;
  // Opus's header states the encoder's delay, which is applied here if the edit list does not.
  const edits = readEdits(boxes.moov, trak).edits.map((edit) =>
    edit.from === 0 ? { ...edit, from: delay * timescale } : edit,
  );
  const frameBytes = (pcmSampleBytes(config.codec) ?? 0) * config.numberOfChannels;
  const samples = frameBytes
    ? readPcmSamples(boxes, trak, { frameBytes, sampleRate: config.sampleRate })
    : readSamples(boxes, trak);
  return { config, samples, timescale, edits };
}
