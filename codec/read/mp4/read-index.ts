import { FramewellError } from '../../errors.js';
import type { ByteSource } from '../bytes/byte-source.js';
import { readBoxes } from './boxes.js';
import { damagedIndex } from './faults.js';
import { readPictures, type Pictures } from './picture-track.js';
import { readSoundTrack, type SoundTrack } from './sound-track.js';

export interface FileIndex extends Pictures {
  /** Only its format's name, if WebCodecs has no such codec. */
  sound?: SoundTrack | string;
}

/** Reads the index of an MP4 or MOV into typed arrays. Nothing of the parser is kept. */
export async function readIndex(source: ByteSource): Promise<FileIndex> {
  try {
    const boxes = await readBoxes(source);
    return { ...(await readPictures(boxes, source)), sound: readSoundTrack(boxes) };
  } catch (thrown) {
    // mp4box types every box as present, so one that a damaged file lacks surfaces as a TypeError.
    throw thrown instanceof FramewellError ? thrown : damagedIndex(thrown);
  }
}
