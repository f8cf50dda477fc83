import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const run = async (program, args) =>
  (await promisify(execFile)(program, args, { maxBuffer: 2 ** 30, encoding: 'buffer' })).stdout;

/** A template whose literal text splits at spaces, and whose values stay whole. */
export const args = (texts, ...values) =>
  texts
    .flatMap((text, i) => [...text.split(/\s+/).filter(Boolean), ...[values[i] ?? []].flat()])
    .map(String);

export const ffmpeg = (...list) =>
  run('ffmpeg', ['-nostdin', '-v', 'error', '-y', ...args(...list)]);

export const ffprobe = async (...list) =>
  JSON.parse(await run('ffprobe', ['-v', 'error', '-of', 'json', ...args(...list)]));

/**
 * A filter that draws each frame's number across the top eighth of the picture, as 20 black or
 * white bars with the lowest bit on the left.
 */
export const numbered = (picture, { width, height, rate, frames }) =>
  `color=s=20x2:r=${rate},format=gray,geq='255*mod(floor(N/pow(2,X)),2)',` +
  `scale=${width}:${Math.ceil(height / 16) * 2}:flags=neighbor[bars];` +
  `${picture}[picture];[picture][bars]overlay,trim=end_frame=${frames},setsar=1`;

/** What ffmpeg's decoder gives: each frame's time and the Adler-32 sum of its planes. */
export async function decodedFrames(path) {
  const text = String(
    await ffmpeg`-noautorotate -strict strict -i ${path} -map 0:V:0 -fps_mode passthrough -enc_time_base 1:1000000
      -noautoscale -f framecrc -`,
  );
  const [, ticks, perSecond] = /#tb 0: (\d+)\/(\d+)/.exec(text);
  const rows = text.match(/^0,.*/gm).map((line) => line.split(',').map(Number));
  return rows.map((row) => ({ time: ((row[2] - rows[0][2]) * ticks) / perSecond, sum: row[5] }));
}
