// Some encoders omit the colour space from the H.264 stream or state a wrong one, and VLC reads only the stream.

import { readAvcRecord, writeAvcRecord } from '../../read/bitstream/avc-record.js';
import { editSps, isSps } from '../../read/bitstream/h264-sps.js';
import { joinNals, splitNals } from '../../read/bitstream/nal.js';

/** The VUI's video signal type: present, format unspecified, limited range, BT.709 primaries, transfer and matrix. */
const SIGNAL_TYPE = '1' + '101' + '0' + '1' + '00000001'.repeat(3);

/** A sequence parameter set that states limited-range BT.709, and is otherwise the same. */
export function spsWithColour(nal: Uint8Array): Uint8Array {
  return editSps(nal, 'signalType', SIGNAL_TYPE);
}

/** Applies `spsWithColour` to each SPS in an `avcC` record. */
export function descriptionWithColour(description: Uint8Array): Uint8Array {
  const record = readAvcRecord(description);
  return writeAvcRecord({ ...record, sps: record.sps.map(spsWithColour) });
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
