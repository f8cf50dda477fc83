import { byLine, input, run, words } from '../ffmpeg/run.js';
import type { ProbedHeaders } from './probe.js';
import type { ProbedStream } from './probed-stream.js';

/** Lossy compression can leave an opaque pixel's alpha this far below 255. */
const NOISE = 3;

/** The decoder options for alpha. VP8 and VP9 keep it in side data, which only the libvpx decoders read. */
export function alphaDecoding({ codec_name: codec, tags, index }: ProbedStream): string[] {
  const decoder = { vp8: 'libvpx', vp9: 'libvpx-vp9' }[codec ?? ''];
  return decoder && (tags?.alpha_mode ?? tags?.ALPHA_MODE) === '1' ? [`-c:${index}`, decoder] : [];
}

/** Whether any pixel is not opaque. Decoding stops at the first frame that has such a pixel. */
export async function isTransparent(
  source: string,
  { video, alpha }: ProbedHeaders,
  decoderLimit: string[],
  signal?: AbortSignal,
  onStart?: (pid: number) => void,
): Promise<boolean> {
  if (alpha) return true;
  const decoding = alphaDecoding(video);
  const hasChannel = /^(yuva|ya|gbrap|pal8)|rgba|bgra|argb|abgr/.test(video.pix_fmt!);
  if (!hasChannel && decoding.length === 0) return false;

  const filters = words(`
    format=rgba|bgra|argb|yuva420p|yuva444p alphaextract lut=c0=255-val bbox=min_val=${NOISE}
    metadata=select:key=lavfi.bbox.x1`);
  const args = [
    ...['-nostdin', ...decoderLimit, ...decoding, '-noautorotate', ...input(source)],
    ...['-map', `0:${video.index}`, '-vf', filters.join()],
    ...words('-frames:v 1 -fps_mode passthrough -f framecrc -'),
  ];
  let isFound = false;
  const read = byLine((line) => (isFound ||= line.startsWith('0,')));
  await run('ffmpeg', args, signal, { read, onStart });
  return isFound;
}

const EACH_TIMES_ALPHA = [0, 1, 2].map((plane) => `c${plane}=round(x*y/255)`).join(':');

/** Filters that premultiply a frame onto black. ffmpeg 9 undoes its own `premultiply` when it drops the alpha. */
export const ON_BLACK = [
  'format=gbrap,split[straight][matte]',
  '[matte]alphaextract,format=gray,scale=in_range=pc,format=gbrp[factor]',
  '[straight]format=gbrp[colours]',
  `[colours][factor]lut2=${EACH_TIMES_ALPHA}`,
].join(';');
