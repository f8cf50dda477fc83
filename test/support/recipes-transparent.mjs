import { args, ffmpeg, numbered } from './ffmpeg.mjs';
import { converted, VP8, VP9 } from './recipe-parts.mjs';

/**
 * Under the frame's number come four columns: opaque red, green at an alpha of 128, pink at 4 times the
 * frame's number, and clear black. In the last is a white square with a hard edge. See transparent.ts.
 */
function columns(options, { alpha } = {}) {
  const [width, height] = [320, 180];
  const by = (...values) =>
    `if(between(X,265,294)*between(Y,71,110),255,${values.reduceRight((rest, value, n) => `if(lt(X,${80 * (n + 1)}),${value},${rest})`)})`;
  const picture =
    `color=s=${width}x${height}:r=30,format=gbrap,geq=i=n:r='${by(200, 60, 160, 0)}':` +
    `g='${by(40, 170, 90, 0)}':b='${by(40, 120, 130, 0)}':a='${alpha ?? by(255, 128, '4*N', 0)}'`;
  const graph = numbered(picture, { width, height, rate: 30, frames: 60 });
  return (out) =>
    ffmpeg`-filter_complex ${graph.replace('overlay', 'overlay=format=rgb')} ${options} ${out}`;
}

const from =
  (name, ...options) =>
  async (out, made) =>
    ffmpeg`-i ${await made(name)} ${options.flat()} ${out}`;
const TO_YUV = args`-sws_flags accurate_rnd -pix_fmt yuva420p -auto-alt-ref 0 -b:v 0 -crf 4 -qmax 4 -g 15`;

export const TRANSPARENT = {
  'alpha-animation.mov': columns(args`-c:v qtrle`),
  'alpha-opaque.mov': columns(args`-c:v qtrle -frames:v 10`, { alpha: 255 }),
  'alpha-from-frame-8.mov': columns(args`-c:v qtrle -frames:v 10`, { alpha: 'if(lt(N,8),255,0)' }),
  'alpha-opaque.webm': from('alpha-opaque.mov', VP9, args`-pix_fmt yuva420p`),
  'alpha-vp9.webm': from('alpha-animation.mov', VP9, TO_YUV),
  'alpha-vp8.webm': from('alpha-animation.mov', VP8, TO_YUV, args`-b:v 5M`),
  'alpha-odd-size.webm': from('alpha-animation.mov', VP9, TO_YUV, args`-vf crop=319:179:0:0`),
  // The alpha is cut to another picture at frame 20, where only its encoder starts a new group.
  'alpha-own-keyframes.webm': from(
    'alpha-animation.mov',
    args`-vf ${"format=yuva420p,split[a][b];[b]alphaextract,geq='if(gt(Y,120)*gte(N,20),255*random(0),p(X,Y))'[c];[a][c]alphamerge"}`,
    args`-sws_flags accurate_rnd -c:v libvpx -auto-alt-ref 0 -b:v 5M -qmax 4 -g 25`,
  ),
  'alpha-prores.mov': from(
    'alpha-animation.mov',
    args`-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le`,
  ),
  'alpha.gif': from(
    'alpha-animation.mov',
    args`-filter_complex split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none -r 25`,
  ),
  'alpha-converted.mp4': converted('alpha-animation.mov'),
};
