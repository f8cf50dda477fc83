// What recipes are made of. Each writes one file, and may start from another's.

import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { args, ffmpeg, numbered } from './ffmpeg.mjs';

export const X264 = args`-c:v libx264 -preset veryfast -sc_threshold 0 -b_strategy 0 -bf 3`;
export const VP9 = args`-c:v libvpx-vp9 -deadline realtime -cpu-used 8`;
export const VP8 = args`-c:v libvpx -deadline realtime -cpu-used 8`;
export const AV1 = args`-c:v libaom-av1 -cpu-used 8 -usage realtime`;
export const FASTSTART = args`-movflags +faststart`;
export const converted = (name) => async (out, made) =>
  promisify(execFile)('node', args`--import tsx cli/main.ts convert ${await made(name)} -o ${out}`);
export const tagged = (name) =>
  args`-colorspace ${name} -color_primaries ${name} -color_trc ${name}`;

/** A moving picture with its frame numbers, and a keyframe every 15 frames. */
export function film(
  { width = 320, height = 180, rate = 30, frames = 90, filter = 'null' } = {},
  ...options
) {
  const picture = `testsrc2=s=${width}x${height}:r=${rate}`;
  const graph = `${numbered(picture, { width, height, rate, frames })},${filter}`;
  return (out) => ffmpeg`-filter_complex ${graph} -g 15 -pix_fmt yuv420p ${options.flat()} ${out}`;
}

/** Red and green over blue and grey, none of them at the edge of the range. See `QUADRANTS`. */
export function quadrants(size, matrix, range, ...options) {
  // Newer ffmpegs take an encoder's tags from the pictures, whatever its options say.
  const list = options.flat();
  const tags = ['colorspace', 'color_primaries', 'color_trc'].map(
    (tag) =>
      `${tag}=${list.includes(`-${tag}`) ? list[list.lastIndexOf(`-${tag}`) + 1] : 'unknown'}`,
  );
  const part = (x, y) => `if(X*Y,128,if(eq(X,${x})*eq(Y,${y}),200,40))`;
  const graph =
    `color=s=2x2:d=0.2,format=gbrp,geq=i=n:r='${part(0, 0)}':g='${part(1, 0)}':b='${part(0, 1)}',` +
    `scale=s=${size}:flags=neighbor,setsar=1,format=rgb24,` +
    `scale=out_color_matrix=${matrix}:out_range=${range}:flags=accurate_rnd,format=yuv420p,` +
    `setparams=${tags.join(':')}:range=${range === 'pc' ? 'pc' : 'unknown'}`;
  return (out) => ffmpeg`-filter_complex ${graph} ${options.flat()} ${out}`;
}

export const remux =
  (name, before, after = []) =>
  async (out, made) =>
    ffmpeg`${before} -i ${await made(name)} -c copy ${after} ${out}`;

/** Changes a file's bytes. `box` gives the place of the first box of a type, after its header. */
export const patched = (name, patch) => async (out, made) => {
  const path = await made(name);
  const bytes = await readFile(path);
  const box = (type) => bytes.indexOf(type, bytes.lastIndexOf('moov')) + 4;
  await writeFile(out, (await patch(bytes, box, path)) ?? bytes);
};

export const TONE = '0.5*sin(2*PI*440*t)';
export const BLIPS = '0.5*lt(mod(t,1),0.05)*sin(2*PI*1000*t)';

export const sounding = (wave, options, seconds = 10) =>
  film(
    { frames: seconds * 30, filter: `null;aevalsrc='${wave}':s=48000:d=${seconds}` },
    X264,
    options,
  );
