import { args, ffmpeg, numbered } from './ffmpeg.mjs';
import { blockHeader, element, number, packetsIn, writeMatroska } from './recipe-ebml.mjs';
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

/** The colours have a keyframe every 10 frames, and the alpha every 15. */
async function withOwnKeyframes(out, made) {
  const alphas = await packetsIn(await made('alpha-apart.mp4'));
  const blocks = (await packetsIn(await made('colours-apart.mp4'))).map((packet, n) =>
    element(
      'a0',
      element('a1', blockHeader(packet), packet.data),
      element('75a1', element('a6', number('ee', 1), element('a5', alphas[n].data))),
      ...(packet.isKey ? [] : [number('fb', -33)]),
    ),
  );
  await writeMatroska(out, {
    codec: 'V_VP9',
    width: 320,
    height: 180,
    video: [number('53c0', 1)],
    blocks,
  });
}

export const TRANSPARENT = {
  'alpha-animation.mov': columns(args`-c:v qtrle`),
  'alpha-opaque.mov': columns(args`-c:v qtrle -frames:v 10`, { alpha: 255 }),
  'alpha-from-frame-8.mov': columns(args`-c:v qtrle -frames:v 10`, { alpha: 'if(lt(N,8),255,0)' }),
  'alpha-opaque.webm': from('alpha-opaque.mov', VP9, args`-pix_fmt yuva420p`),
  'alpha-vp9.webm': from('alpha-animation.mov', VP9, TO_YUV),
  'alpha-vp8.webm': from('alpha-animation.mov', VP8, TO_YUV, args`-b:v 5M`),
  'alpha-odd-size.webm': from('alpha-animation.mov', VP9, TO_YUV, args`-vf crop=319:179:0:0`),
  'colours-apart.mp4': from('alpha-animation.mov', VP9, TO_YUV, args`-pix_fmt yuv420p -g 10`),
  'alpha-apart.mp4': from(
    'alpha-animation.mov',
    VP9,
    TO_YUV,
    args`-vf alphaextract,scale=in_range=pc:out_range=pc -pix_fmt yuv420p`,
  ),
  'alpha-own-keyframes.webm': withOwnKeyframes,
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
