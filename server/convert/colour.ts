import { FramewellError } from '../../core/errors.js';
import { filterValue, words } from '../ffmpeg/run.js';
import { needsColourTable } from './colour-table.js';
import type { ProbedStream } from './probed-stream.js';

/** ffprobe's names for the matrices that the scaler knows, and the scaler's. */
const MATRICES: Partial<Record<string, string>> = {
  bt709: 'bt709',
  bt470bg: 'bt601',
  smpte170m: 'bt601',
  smpte240m: 'smpte240m',
  fcc: 'fcc',
  bt2020nc: 'bt2020',
  bt2020c: 'bt2020',
};

export const PRECISE = 'flags=bicubic+accurate_rnd+full_chroma_int';
const TO_BT709 = 'out_color_matrix=bt709:out_range=tv';

/** The colours that the filters end in, as an encoder is to state them. */
export const TAGS = words(
  '-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709',
);

export const tagged = (range: 'tv' | 'pc'): string =>
  `setparams=field_mode=prog:range=${range}:colorspace=bt709:color_primaries=bt709:color_trc=bt709`;

const isRgb = ({ pix_fmt = '' }: ProbedStream): boolean => /rgb|bgr|gbr|pal8/.test(pix_fmt);

/**
 * The filters that give pictures colours that the scaler can read. Newer ffmpegs act on a picture's
 * own tags, and fail on rare ones, so those are replaced. `scalerInput` states the true ones.
 */
export function readableColours(stream: ProbedStream): string[] {
  const { color_space: matrix = '' } = stream;
  if (/^(ictcp|ipt|smpte2085|ycgco-)/.test(matrix)) {
    const message = `The video's colours are coded as ${matrix}, which ffmpeg cannot convert. Export it with BT.709 or BT.2020 colours.`;
    throw new FramewellError('unsupported-codec', message);
  }
  const plain = 'setparams=color_primaries=bt709:color_trc=bt709';
  if (isRgb(stream)) return [plain];
  const range = stream.color_range === 'pc' ? 'pc' : 'tv';
  const fromYcgco = `colorspace=ispace=ycgco:all=bt709:irange=${range}:range=${range}`;
  return [`${plain}:colorspace=bt709`, ...(matrix === 'ycgco' ? [fromYcgco] : [])];
}

/** Untagged video is read as Chrome reads it. The scaler alone takes all of it for BT.601. */
function matrixOf({
  color_space: stated = '',
  codec_name: codec = '',
  height,
}: ProbedStream): string {
  const isHd = height >= 720 && !/^(vp9|av1)$/.test(codec);
  return MATRICES[stated] ?? (isHd || stated === 'ycgco' ? 'bt709' : 'bt601');
}

/** The scaler's options that say what it is given. */
export function scalerInput(stream: ProbedStream): string {
  if (isRgb(stream)) return PRECISE;
  return `${PRECISE}:in_color_matrix=${matrixOf(stream)}:in_range=${stream.color_range ?? 'auto'}`;
}

/** The filters that bring RGB in a stream's gamut and curve into BT.709's. */
export function gamutFilters(stream: ProbedStream, colourTable: string): string[] {
  if (!needsColourTable(stream)) return [];
  return [`lut3d=file=${filterValue(colourTable)}:interp=tetrahedral`];
}

export const FROM_RGB = [`scale=${TO_BT709}:${PRECISE}`, 'format=yuv420p'];

/** The filters that scale an opaque stream's pictures to `size`, in the one format's colours. */
export function colourFilters(stream: ProbedStream, size: string, colourTable: string): string[] {
  const scale = `scale=${size}:${scalerInput(stream)}`;
  // Only with 16 bits does ffmpeg look colours up with vector instructions.
  if (needsColourTable(stream))
    return [scale, 'format=gbrp16le', ...gamutFilters(stream, colourTable), ...FROM_RGB];
  // The scaler's own route between two matrices is off by several levels.
  if (!isRgb(stream) && matrixOf(stream) !== 'bt709') return [scale, 'format=gbrp', ...FROM_RGB];
  return [`${scale}:${TO_BT709}`, 'format=yuv420p'];
}
