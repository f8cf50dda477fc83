import { existsSync } from 'node:fs';
import { register } from 'tsx/esm/api';
import { args, ffmpeg, numbered } from '../../test/support/ffmpeg.mjs';
import { mediaMaker, SHARED_MEDIA } from '../../test/support/media.mjs';
import { withBrowser } from '../support/browser.mjs';
import { bytesAt, MEDIUM, qualityOf } from '../support/quality.mjs';
import { median, table, verdict } from '../support/tables.mjs';

register();
const { ENCODER } = await import('../../server/convert/arguments.ts');

const FRAMES = 90;
const PEERS = ['`<video>`', 'Mediabunny', 'Mediabunny, told the times', 'WebAV'];
const STOCK = args`-c:v libx264 -g 15`;
/** The stock encode's own, and one on either side to find its size at our PSNR. */
const STOCK_QUALITIES = [23, 19, 27];
const REAL = `${SHARED_MEDIA}/bunny-hevc.ts`;

const SOURCES = {
  'test card with grain': { input: [], picture: 'testsrc2=s=1920x1080:r=30,noise=alls=6:allf=t' },
  ...(existsSync(REAL) && {
    'Big Buck Bunny': { input: ['-i', REAL], picture: '[0:v]setpts=N/30/TB,fps=30' },
  }),
};

const recipes = {};
for (const [n, { input, picture }] of Object.values(SOURCES).entries()) {
  const graph = numbered(picture, { width: 1920, height: 1080, rate: 30, frames: FRAMES });
  const encode = (options) => async (out, made) =>
    ffmpeg`-i ${await made(`${n}.y4m`)} ${options} -movflags +faststart ${out}`;
  recipes[`${n}.y4m`] = (out) =>
    ffmpeg`${input} -filter_complex ${graph} -an -pix_fmt yuv420p ${out}`;
  recipes[`${n}-ours.mp4`] = encode(ENCODER);
  recipes[`${n}-medium.mp4`] = encode([...MEDIUM, '-crf', 20]);
  for (const crf of STOCK_QUALITIES) recipes[`${n}-${crf}.mp4`] = encode([...STOCK, '-crf', crf]);
}
const video = mediaMaker(recipes, ['bench/format/run.mjs', 'server/convert/arguments.ts']);

const quality = async (name, n) => qualityOf(await video(name), await video(`${n}.y4m`));

export async function run() {
  // No frame twice and none near the one before, and every place in a group equally often.
  const jumps = Array.from({ length: 30 }, (_, i) => (7 + i * 37) % FRAMES);
  const rows = [];
  for (const [n, name] of Object.keys(SOURCES).entries()) {
    const ours = await quality(`${n}-ours.mp4`, n);
    const stock = [];
    for (const crf of STOCK_QUALITIES) stock.push(await quality(`${n}-${crf}.mp4`, n));
    const more = ours.bytes / bytesAt(ours.psnr, stock) - 1;

    const runs = { ours: [], medium: [] };
    await video(`${n}-medium.mp4`);
    const measure = async ({ call }) => {
      // These two are close, so they get more rounds, and take turns at going first.
      for (let round = 0; round < 15; round++) {
        for (const name of round % 2 ? ['ours', 'medium'] : ['medium', 'ours'])
          runs[name].push((await call('read', 'framewell', `${n}-${name}.mp4`, jumps)).ms);
      }
      for (let round = 0; round < 3; round++) {
        for (const peer of PEERS)
          (runs[peer] ??= []).push((await call('read', peer, `${n}-23.mp4`, jumps)).ms);
      }
    };
    await withBrowser('bench/frames/page.ts', measure, video);
    const [own, medium, ...peers] = Object.values(runs).map(median);
    const best = Math.min(...peers);
    rows.push([
      name,
      `${(best / own).toFixed(2)}x: ${own.toFixed(0)} and ${best.toFixed(0)} ms, ${verdict(best / own >= 1.5)}`,
      `${own.toFixed(1)} and ${medium.toFixed(1)} ms, ${verdict(own <= medium)}`,
      `${(more * 100).toFixed(0)} % at ${ours.psnr.toFixed(1)} dB (stock: ${stock[0].psnr.toFixed(1)})`,
    ]);
  }
  return table(
    [
      'Footage',
      'Jumps against the best peer: at least 1.5x',
      'Against jumps in `medium`: no slower',
      'More bytes than stock at equal PSNR',
    ],
    rows,
  );
}
