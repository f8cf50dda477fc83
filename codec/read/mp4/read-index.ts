import { FramewellError } from '../../errors.js';
import type { CachedFile } from '../bytes/cached-file.js';
import { readBoxes } from './boxes.js';
import { damagedIndex } from './faults.js';
import { readPictures, type Pictures } from './picture-track.js';
import { readSoundTrack, type SoundTrack } from './sound-track.js';

export interface FileIndex extends Pictures {
  /** Only its format's name, if WebCodecs has no such codec. */
  sound?: SoundTrack | string;
  /** Where its preview would be: after the last sample. The file's size if it cannot have one. */
  previewStart: number;
}

/** Reads the index of an MP4 or MOV into typed arrays. Nothing of the parser is kept. */
export async function readIndex(file: CachedFile): Promise<FileIndex> {
  try {
    const boxes = await readBoxes(file);
    const pictures = await readPictures(boxes, file);
    const sound = readSoundTrack(boxes);
    const mayBeConverted = boxes.indexFirst && !boxes.moov.mvex && boxes.moov.traks.length <= 2;
    const tracks = typeof sound === 'object' ? [pictures.track, sound.samples] : [pictures.track];
    const ends = tracks.map(({ count, offset, size }) => offset[count - 1] + size[count - 1]);
    return { ...pictures, sound, previewStart: mayBeConverted ? Math.max(...ends) : file.size };
  } catch (thrown) {
    // mp4box types every box as present, so one that a damaged file lacks surfaces as a TypeError.
    throw thrown instanceof FramewellError ? thrown : damagedIndex(thrown);
  }
}
