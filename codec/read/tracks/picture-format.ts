import { rotatedSize, type Orientation } from '../../../core/formats/orientation.js';
import { withSquarePixels, type Size } from '../../../core/size.js';
import { avcCodecOf, readAvcRecord, writeAvcRecord } from '../bitstream/avc-record.js';
import type { Bitstream } from '../bitstream/bitstream.js';
import { bitstreamOf } from '../bitstream/bitstream-of.js';
import { readSps, spsWithReordering } from '../bitstream/h264-sps.js';
import { colourSpaceOf } from './colour.js';
import type { StoredFormat } from './demuxed.js';

/** One description of a video track: how to decode it, and its size as displayed. */
export interface PictureFormat extends Size {
  config: VideoDecoderConfig & Orientation;
  pixelAspect: number;
  bitstream: Bitstream;
}

const H264_LEVELS = [10, 11, 12, 13, 20, 21, 22, 30, 31, 32, 40, 41, 42, 50, 51, 52, 60, 61, 62];
const VP9_LEVELS = [10, 11, 20, 21, 30, 31, 40, 41, 50, 51, 52, 60, 61, 62];
const USUAL_LEVEL = 41;

/** `reorderDepth` is how many pictures a decoder must hold back, according to the track's timestamps. */
export function pictureFormatOf(stored: StoredFormat, reorderDepth: number): PictureFormat {
  const format = stored.codec.startsWith('avc') ? h264Format(stored, reorderDepth) : stored;
  const { description, pixelAspect = 1, orientation } = format;
  const displayed = withSquarePixels(format, pixelAspect);
  const config = {
    codec: format.codec.replace(
      /(?<=^vp09\.\d+\.)\d+/,
      (level) => `${knownLevel(Number(level), VP9_LEVELS)}`,
    ),
    description,
    codedWidth: format.width,
    codedHeight: format.height,
    displayAspectWidth: displayed.width,
    displayAspectHeight: displayed.height,
    colorSpace: colourSpaceOf(format),
    ...orientation,
  };
  const bitstream = bitstreamOf(config.codec, description, reorderDepth);
  return { config, pixelAspect, bitstream, ...rotatedSize(displayed, orientation) };
}

/** Decoders ignore the level, but WebCodecs refuses an unknown one. Chrome's own recordings state level 0. */
const knownLevel = (level: number, known: number[]): number =>
  known.includes(level) ? level : USUAL_LEVEL;

function h264Format(format: StoredFormat, reorderDepth: number): StoredFormat {
  const record = readAvcRecord(format.description!);
  const sps = record.sps.map((nal) => spsWithReordering(nal, reorderDepth));
  const [, profile, constraints, level] = sps[0];
  // The last two bits are reserved.
  const numbers = [profile, constraints & 0xfc, knownLevel(level, H264_LEVELS)];
  return {
    ...format,
    codec: avcCodecOf(numbers),
    description: writeAvcRecord({ ...record, sps }),
    pixelAspect: format.pixelAspect ?? readSps(sps[0]).pixelAspect,
  };
}
