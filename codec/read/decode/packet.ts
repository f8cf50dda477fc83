import { joinBytes } from '../../bytes.js';
import type { SampleKind } from '../bitstream/bitstream.js';
import type { Places } from '../tracks/demuxed.js';
import type { PictureTrack } from '../tracks/picture-track.js';

/** A sample as decoders take it. */
export interface Packet {
  kind: SampleKind;
  data: Uint8Array;
  alpha?: Uint8Array;
}

/** `bytes` are the sample's in the file. */
export function packetOf(track: PictureTrack, sample: number, bytes: Uint8Array): Packet {
  const { parts, strippedHeader } = track;
  const partOf = ({ offset, size }: Places): Uint8Array =>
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
