import { FramewellError } from '../../errors.js';
import type { ByteSource } from '../bytes/byte-source.js';
import { readBoxes } from './boxes.js';
import { damagedIndex } from './faults.js';
import { readPictures, type Pictures } from './picture-track.js';
import { countSamples } from './samples.js';

export interface FileIndex extends Pictures {
  hasAudio: boolean;
}

/** Reads the index of an MP4 or MOV into typed arrays. Nothing of the parser is kept. */
export async function readIndex(source: ByteSource): Promise<FileIndex> {
  try {
    const boxes = await readBoxes(source);
    const pictures = await readPictures(boxes, source);
    const hasAudio = boxes.moov.traks.some(
      (trak) => trak.mdia.hdlr.handler === 'soun' && countSamples(boxes, trak) > 0,
    );
    return { ...pictures, hasAudio };
  } catch (thrown) {
    // mp4box types every box as present, so one that a damaged file lacks surfaces as a TypeError.
    throw thrown instanceof FramewellError ? thrown : damagedIndex(thrown);
  }
}
