import { joinBytes } from '../../../core/bytes.js';
import type { DecoderPacket } from '../bitstream/bitstream.js';
import type { SampleRanges } from './demuxed.js';
import type { PictureTrack } from './picture-track.js';

/** Turns a sample's `bytes`, as stored in the file, into the packet that a decoder takes. */
export function packetOf(track: PictureTrack, sample: number, bytes: Uint8Array): DecoderPacket {
  const { parts, strippedHeader } = track;
  const partOf = ({ offset, size }: SampleRanges): Uint8Array =>
    bytes.subarray(offset[sample] - track.offset[sample]).subarray(0, size[sample]);
  const stored = parts ? partOf(parts.colour) : bytes;
  if (stored.length === 0) return { kind: 'damaged', data: stored };
  const colour = track.formats[track.description[sample]].bitstream.read(
    strippedHeader ? joinBytes([strippedHeader, stored]) : stored,
  );
  if (!parts?.alpha.size[sample]) return colour;
  const alpha = parts.format.bitstream.read(partOf(parts.alpha));
  const kinds = [colour.kind, alpha.kind];
  const kind =
    kinds[0] === kinds[1] ? kinds[0] : kinds.includes('damaged') ? 'damaged' : 'reference';
  return { kind, data: colour.data, alpha: alpha.data };
}
