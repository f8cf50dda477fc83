// ffmpeg builds its filters anew when a picture changes size in the middle of a file, so each must
// give the right times when it starts afresh from there.

import { words } from './ffmpeg.js';
import type { Plan } from './plan.js';
import type { Headers, Stream } from './probe.js';

const MATRICES: Partial<Record<string, string>> = {
  bt709: 'bt709',
  bt470bg: 'bt601',
  smpte170m: 'bt601',
  smpte240m: 'smpte240m',
  fcc: 'fcc',
  bt2020nc: 'bt2020',
  bt2020c: 'bt2020',
};
const HDR = ['smpte2084', 'arib-std-b67'];
const WIDE_GAMUTS = ['bt2020', 'smpte431', 'smpte432'];
const PRECISE = 'flags=bicubic+accurate_rnd+full_chroma_int';

/** The colours that the filters end in, as an encoder is to state them. */
export const TAGS = words(
  '-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709',
);

/** VP8 and VP9 keep their alpha beside the picture, where only libvpx looks for it. */
export function alphaDecoder({ codec_name, tags }: Stream): string | undefined {
  if ((tags?.alpha_mode ?? tags?.ALPHA_MODE) !== '1') return undefined;
  return codec_name === 'vp8' ? 'libvpx' : codec_name === 'vp9' ? 'libvpx-vp9' : undefined;
}

/** ffmpeg has already turned and mirrored the picture by the time these run. */
export function pictureFilters({ picture: stream, format }: Headers, plan: Plan): string {
  const { info, rate, frames, counted, delay } = plan;
  const stamp = counted ? `STARTPTS+N*${rate[1]}/${rate[0]}/TB` : 'PTS';
  return [
    ...deinterlacing(stream, format),
    `setpts=${stamp}-${delay.toFixed(6)}/TB`,
    `fps=${rate.join('/')}:eof_action=pass`,
    ...sizeAndColour(stream, plan),
    'format=yuv420p',
    `pad=${info.width}:${info.height}:-1:-1`,
    'setsar=1',
    'setparams=field_mode=prog:range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709',
    `tpad=stop_mode=clone:stop=${frames}`,
    // After `fps`, a timestamp is a frame's number.
    `trim=start_pts=0:end_pts=${frames}`,
    'sidedata=delete',
  ].join(',');
}

function deinterlacing(stream: Stream, format: string): string[] {
  const { field_order: order = 'unknown', codec_name: codec = '', pix_fmt: pixels = '' } = stream;
  const stated = /^[tb]{2}$/.test(order);
  // A broadcast can turn interlaced at any point.
  const possible =
    (order === 'unknown' || format.startsWith('mpeg')) && /^yuvj?4\d\dp/.test(pixels);
  if (!(stated || possible) || stream.height < 16) return [];
  const marksFrames = !stated || /^(h264|hevc|mpeg\dvideo|mpeg4|vc1)$/.test(codec);
  const which = marksFrames
    ? 'deint=interlaced'
    : `parity=${order === 'tt' || order === 'tb' ? 'tff' : 'bff'}:deint=all`;
  return [`bwdif=mode=send_frame:${which}`];
}

function sizeAndColour(stream: Stream, { info: { width, height }, shape }: Plan): string[] {
  // A picture that changes its shape on the way is fitted, not stretched.
  const unlessSame = (same: number, other: string): string =>
    `'if(lt(abs(dar/${shape}-1),0.02),${same},max(2,2*floor(min(${same},${other})/2)))'`;
  const scale = `scale=w=${unlessSame(width, `${height}*dar`)}:h=${unlessSame(height, `${width}/dar`)}:${PRECISE}`;
  // Untagged video is read as Chrome reads it. The scaler alone takes all of it for BT.601.
  const matrix = MATRICES[stream.color_space ?? ''] ?? (stream.height >= 720 ? 'bt709' : 'bt601');
  const isRgb = /rgb|bgr|gbr|pal8/.test(stream.pix_fmt!);
  const from = `in_color_matrix=${matrix}${isRgb ? '' : `:in_range=${stream.color_range ?? 'auto'}`}`;
  const to709 = 'out_color_matrix=bt709:out_range=tv';

  const { color_transfer: transfer = '', color_primaries: primaries = '' } = stream;
  if (HDR.includes(transfer) || WIDE_GAMUTS.includes(primaries)) {
    const hdr = HDR.includes(transfer);
    const gamut = WIDE_GAMUTS.includes(primaries) || primaries === 'bt709' ? primaries : 'bt2020';
    return [
      `${scale}:${from}`,
      'format=gbrp16le',
      // Chrome shows BT.709 with the sRGB curve, and HDR's reference white at 203 nits.
      `setparams=range=pc:colorspace=gbr:color_primaries=${gamut}:color_trc=${hdr ? transfer : 'iec61966-2-1'}`,
      'zscale=transfer=linear:npl=203:primaries=bt709',
      'format=gbrpf32le',
      ...(hdr ? ['tonemap=mobius:desat=0:peak=4.93'] : []),
      'zscale=transfer=iec61966-2-1',
      'format=gbrp16le',
      `scale=${to709}:${PRECISE}`,
    ];
  }
  const hasAlpha =
    /^(yuva|ya|gbrap|pal8)|rgba|bgra|argb|abgr/.test(stream.pix_fmt!) || alphaDecoder(stream);
  if (hasAlpha)
    return [
      `scale=${from}:${PRECISE}`,
      'format=gbrap',
      'premultiply=inplace=1',
      `${scale}:${to709}`,
    ];
  // The scaler's own route between two matrices is off by several levels.
  if (!isRgb && matrix !== 'bt709')
    return [`${scale}:${from}`, 'format=gbrp', `scale=${to709}:${PRECISE}`];
  return [`${scale}:${from}:${to709}`];
}

export function soundFilters({ channels = 2, sample_rate }: Stream, { info }: Plan): string {
  const rate = sample_rate === '44100' ? 44_100 : 48_000;
  return [
    // Fills a late start and any gap with silence, and mixes surround down without clipping.
    `aresample=${rate}:async=1:min_hard_comp=0.03:first_pts=0:rematrix_maxval=1`,
    `aformat=channel_layouts=${channels === 1 ? 'mono' : 'stereo'}`,
    'apad',
    `atrim=end=${info.duration.toFixed(6)}`,
  ].join(',');
}
