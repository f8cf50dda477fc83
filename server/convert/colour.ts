import { FramewellError } from '../../core/errors.js';
import { filterValue, words } from '../ffmpeg/run.js';
import { needsColourTable } from './colour-table.js';
import type { ProbedStream } from './probed-stream.js';

/** From ffprobe's name for a colour matrix to the name that the `scale` filter uses. */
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

/** The encoder options that tag the output as limited-range BT.709, which is what the filters produce. */
export const TAGS = words(
  '-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709',
);

export const tagged = (range: 'tv' | 'pc'): string =>
  `setparams=field_mode=prog:range=${range}:colorspace=bt709:color_primaries=bt709:color_trc=bt709`;

const isRgb = ({ pix_fmt = '' }: ProbedStream): boolean => /rgb|bgr|gbr|pal8/.test(pix_fmt);

/**
 * Filters that retag frames so that `scale` accepts them. Newer ffmpegs act on a frame's own colour tags and fail on
 * rare ones, so the tags are replaced, and `scalerInput` passes the true values as options.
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

/** The stream's matrix. Untagged video is read as Chrome reads it, whereas `scale` would always assume BT.601. */
function matrixOf({
  color_space: stated = '',
  codec_name: codec = '',
  height,
}: ProbedStream): string {
  const isHd = height >= 720 && !/^(vp9|av1)$/.test(codec);
  return MATRICES[stated] ?? (isHd || stated === 'ycgco' ? 'bt709' : 'bt601');
}

/** The options that tell `scale` the matrix and range of its input. */
export function scalerInput(stream: ProbedStream): string {
  if (isRgb(stream)) return PRECISE;
  return `${PRECISE}:in_color_matrix=${matrixOf(stream)}:in_range=${stream.color_range ?? 'auto'}`;
}

/** Filters that convert RGB from a stream's primaries and transfer function to BT.709's. */
export function gamutFilters(stream: ProbedStream, colourTable: string): string[] {
  if (!needsColourTable(stream)) return [];
  return [`lut3d=file=${filterValue(colourTable)}:interp=tetrahedral`];
}

export const FROM_RGB = [`scale=${TO_BT709}:${PRECISE}`, 'format=yuv420p'];

/** Filters that scale an opaque stream's frames to `size`, and convert them to limited-range BT.709 4:2:0. */
export function colourFilters(stream: ProbedStream, size: string, colourTable: string): string[] {
  const scale = `scale=${size}:${scalerInput(stream)}`;
  // `lut3d` uses SIMD instructions only for 16-bit input.
  if (needsColourTable(stream))
    return [scale, 'format=gbrp16le', ...gamutFilters(stream, colourTable), ...FROM_RGB];
  // Go through RGB, because `scale`'s direct conversion between two matrices is off by several levels.
  if (!isRgb(stream) && matrixOf(stream) !== 'bt709') return [scale, 'format=gbrp', ...FROM_RGB];
  return [`${scale}:${TO_BT709}`, 'format=yuv420p'];
}
