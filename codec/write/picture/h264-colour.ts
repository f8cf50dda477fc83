// Some encoders omit the colour space from the H.264 stream or state a wrong one, and VLC reads only the stream.

import { BT709, type YuvColour } from '../../colour.js';
import { readAvcRecord, writeAvcRecord } from '../../read/bitstream/avc-record.js';
import { editSps, isSps } from '../../read/bitstream/h264-sps.js';
import { joinNals, splitNals } from '../../read/bitstream/nal.js';
import { colourTagsOf } from '../../read/tracks/colour.js';

/** A sequence parameter set that states a colour space, and is otherwise the same. */
export function spsWithColour(nal: Uint8Array, colour: YuvColour = BT709): Uint8Array {
  const tags = colourTagsOf(colour).map((code) => code.toString(2).padStart(8, '0'));
  // The VUI's video signal type: present, of unspecified format, the range, and a colour description.
  return editSps(nal, 'signalType', `1101${Number(colour.fullRange)}1${tags.join('')}`);
}

/** Applies `spsWithColour` to each SPS in an `avcC` record. */
export function descriptionWithColour(description: Uint8Array): Uint8Array {
  const record = readAvcRecord(description);
  return writeAvcRecord({ ...record, sps: record.sps.map((nal) => spsWithColour(nal)) });
}

/** Tags each SPS in a keyframe. A `newRecord`'s parameter sets are put in-band, since a file holds only one `avcC`. */
export function keyframeWithColour(sample: Uint8Array, newRecord?: Uint8Array): Uint8Array {
  const nals = splitNals(sample, 4);
  if (nals && newRecord) {
    const { sps, pps } = readAvcRecord(newRecord);
    nals.unshift(...sps, ...pps);
  }
  if (!nals?.some(isSps)) return sample;
  return joinNals(
    nals.map((nal) => (isSps(nal) ? spsWithColour(nal) : nal)),
    4,
  );
}
