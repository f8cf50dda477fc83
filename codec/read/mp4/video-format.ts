import { boxesIn, VISUAL_FIELD_BYTES } from '../../../core/formats/boxes.js';
import { viewOf } from '../../../core/bytes.js';
import type { Size } from '../../../core/size.js';
import { colourNamesOf, type ColourTags } from '../tracks/colour.js';
import type { StoredFormat } from '../tracks/demuxed.js';
import { unsupportedCodec } from '../tracks/faults.js';
import { orientationOf } from '../../../core/formats/orientation.js';
import type { Moov, Trak } from './boxes.js';
import { av1Codec, hevcCodec, vp9Codec } from './codec-string.js';

type Children = Partial<Record<string, Uint8Array>>;

/** Reads a track's sample descriptions. */
export function readVideoFormats(moov: Moov, trak: Trak): StoredFormat[] {
  const orientation = orientationOf(trak.tkhd.matrix, moov.mvhd.matrix);
  return trak.sampleEntries.map(({ type, body }) => {
    const size = { width: viewOf(body).getUint16(24), height: viewOf(body).getUint16(26) };
    const boxes = boxesIn(body.subarray(VISUAL_FIELD_BYTES))
      // The other kind of `colr` holds an ICC profile.
      .filter((box) => box.type !== 'colr' || box.body[0] === 'n'.charCodeAt(0))
      .map((box) => [box.type, box.body.slice()]);
    const children = Object.fromEntries(boxes) as Children;
    return {
      ...codecOf(type, children),
      ...size,
      pixelAspect: pixelAspect(size, children, trak),
      colour: colourNamesOf(colourTags(children)),
      orientation,
    };
  });
}

function codecOf(
  type: string,
  { avcC, hvcC, av1C, vpcC }: Children,
): Pick<StoredFormat, 'codec' | 'description'> {
  if (type === 'encv') throw unsupportedCodec(type);
  if (avcC || /^avc[13]$/.test(type)) return { codec: 'avc1', description: avcC };
  if (hvcC) return { codec: hevcCodec(hvcC, type), description: hvcC };
  if (av1C) return { codec: av1Codec(av1C) };
  if (type === 'vp08') return { codec: 'vp8' };
  if (vpcC) return { codec: vp9Codec(vpcC) };
  throw unsupportedCodec(type);
}

/** A pixel's width over its height, from `pasp` or else from the track header's size. */
function pixelAspect(stored: Size, { pasp }: Children, { tkhd }: Trak): number | undefined {
  const isAspect = (aspect: number): boolean => aspect > 0 && aspect < Infinity;
  const stated = pasp?.length === 8 ? viewOf(pasp).getUint32(0) / viewOf(pasp).getUint32(4) : 0;
  if (isAspect(stated)) return stated;

  const [width, height] = [tkhd.width >>> 16, tkhd.height >>> 16];
  const stretch = (width * stored.height) / (height * stored.width);
  // Some muxers store the rotated size in the track header, which does not mean that pixels are stretched.
  const turned = width === stored.height && height === stored.width;
  return isAspect(stretch) && stretch !== 1 && !turned ? stretch : undefined;
}

function colourTags({ colr, vpcC }: Children): ColourTags {
  const fullRange = colr?.[10] === undefined ? vpcC && vpcC[6] & 1 : colr[10] >> 7;
  return {
    primaries: colr?.[5] ?? vpcC?.[7],
    transfer: colr?.[7] ?? vpcC?.[8],
    matrix: colr?.[9] ?? vpcC?.[9],
    fullRange: Boolean(fullRange),
  };
}
