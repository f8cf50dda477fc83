// Some encoders leave the colour out of the stream or state another, and VLC reads only the stream.

import { readAvcRecord, writeAvcRecord } from '../../read/bitstream/avc-record.js';
import { editSps, isSps } from '../../read/bitstream/h264-sps.js';
import { joinNals, splitNals } from '../../read/bitstream/nal.js';

/** Present, of no particular format, limited range, and BT.709's primaries, curve and matrix. */
const SIGNAL_TYPE = '1' + '101' + '0' + '1' + '00000001'.repeat(3);

/** A sequence parameter set that states limited-range BT.709, and is otherwise the same. */
export function spsWithColour(nal: Uint8Array): Uint8Array {
  return editSps(nal, 'signalType', SIGNAL_TYPE);
}

/** The same for the parameter sets in an `avcC` record. */
export function descriptionWithColour(description: Uint8Array): Uint8Array {
  const record = readAvcRecord(description);
  return writeAvcRecord({ ...record, sps: record.sps.map(spsWithColour) });
}

/** The same for any in a keyframe. An encoder's `newRecord` goes in too, since a file has room for one only. */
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
