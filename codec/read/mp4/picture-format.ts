import type { VisualSampleEntry } from 'mp4box';
import { FramewellError } from '../../errors.js';
import { pixelAspectInSps } from '../bitstream/h264-sps.js';
import type { Boxes, Trak } from './boxes.js';
import { colourSpaceOf, type ColourTags } from './colour.js';
import { CONVERT } from './faults.js';
import { orientationOf, type Orientation } from './orientation.js';

/** One description of a video track: how to decode it, and its size as displayed. */
export interface PictureFormat {
  config: VideoDecoderConfig & Orientation;
  width: number;
  height: number;
}

const CODEC_NAMES: [pattern: RegExp, name: string][] = [
  [/^avc/, 'a kind of H.264'],
  [/^(hvc|hev|dvh)/, 'HEVC (H.265)'],
  [/^av01/, 'AV1'],
  [/^vp09/, 'VP9'],
  [/^ap(c.|4.)/, 'ProRes'],
  [/^mp4v/, 'MPEG-4 Part 2'],
  [/^[sh]263/, 'H.263'],
  [/^(jpeg|mjp)/, 'Motion JPEG'],
  [/^encv/, 'copy protection'],
];

/** Reads a track's descriptions. */
export function readPictureFormats(boxes: Boxes, trak: Trak): PictureFormat[] {
  const orientation = orientationOf(trak.tkhd.matrix, boxes.moov.mvhd.matrix);
  return trak.mdia.minf.stbl.stsd.entries.map((sampleEntry) => {
    const entry = sampleEntry as VisualSampleEntry;
    const setup = entry.avcC ?? entry.hvcC ?? entry.av1C ?? entry.vpcC;
    if (!setup) throw unsupportedCodec(entry.type);

    // As in Chrome's player, pixels are made square by stretching, never by shrinking.
    const aspect = pixelAspect(entry, trak);
    const width = Math.round(entry.width * Math.max(1, aspect));
    const height = Math.round(entry.height / Math.min(1, aspect));
    const config = {
      codec: entry.type === 'vp08' ? 'vp8' : entry.getCodec(),
      description: entry.avcC || entry.hvcC ? boxes.bodyOf(setup) : undefined,
      codedWidth: entry.width,
      codedHeight: entry.height,
      displayAspectWidth: width,
      displayAspectHeight: height,
      colorSpace: colourSpaceOf(colourTags(entry), entry.height),
      ...orientation,
    };
    const onItsSide = orientation.rotation % 180 !== 0;
    return onItsSide ? { config, width: height, height: width } : { config, width, height };
  });
}

export function unsupportedCodec(codec: string): FramewellError {
  const name = CODEC_NAMES.find(([pattern]) => pattern.test(codec))?.[1] ?? 'a codec';
  const message = `The video uses ${name} (${codec}), which this browser cannot decode. ${CONVERT}`;
  return new FramewellError('unsupported-codec', message);
}

/** A pixel's width over its height, from the first of three places that states one. */
function pixelAspect(entry: VisualSampleEntry, { tkhd }: Trak): number {
  const pasp = child(entry, 'pasp') as { hSpacing: number; vSpacing: number } | undefined;
  if (pasp?.hSpacing && pasp.vSpacing) return pasp.hSpacing / pasp.vSpacing;

  const [width, height] = [tkhd.width >>> 16, tkhd.height >>> 16];
  const stretch = (width * entry.height) / (height * entry.width);
  // Some writers store the size after rotation here, which is no stretch.
  const turned = width === entry.height && height === entry.width;
  if (stretch > 0 && stretch < Infinity && stretch !== 1 && !turned) return stretch;

  const sps = entry.avcC?.SPS[0]?.data;
  return (sps && pixelAspectInSps(Uint8Array.from(sps))) ?? 1;
}

function colourTags(entry: VisualSampleEntry): ColourTags {
  const colr = entry.boxes?.find((box) => 'matrix_coefficients' in box) as
    | Partial<
        Record<
          | 'colour_primaries'
          | 'transfer_characteristics'
          | 'matrix_coefficients'
          | 'full_range_flag',
          number
        >
      >
    | undefined;
  const { vpcC } = entry;
  return {
    primaries: colr?.colour_primaries ?? vpcC?.colourPrimaries,
    transfer: colr?.transfer_characteristics ?? vpcC?.transferCharacteristics,
    matrix: colr?.matrix_coefficients ?? vpcC?.matrixCoefficients,
    fullRange: Boolean(colr?.full_range_flag ?? vpcC?.videoFullRangeFlag),
  };
}

function child(entry: VisualSampleEntry, type: string): unknown {
  return entry.boxes?.find((box) => box.type === type);
}
