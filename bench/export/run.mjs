import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ffmpeg } from '../../test/support/ffmpeg.mjs';
import { newFolder } from '../../test/support/folders.mjs';
import { numbersIn, psnrsOf, upTo } from '../../test/support/inspect.mjs';
import { withBrowser } from '../support/browser.mjs';
import { longVideo } from '../support/long-videos.mjs';
import { among, median, table, verdict } from '../support/tables.mjs';

const ROUNDS = 3;
const FPS = 30;
const PEERS = ['Mediabunny', 'WebAV'];

/** Five cuts of 6 s, none of which starts or ends on a keyframe. `fades` are their overlaps in frames. */
function fiveCuts(fades = []) {
  let end = 0;
  return [307, 1211, 2104, 3013, 3922].map((first, i) => {
    const [fade, count] = [fades[i] ?? 0, 180];
    end += count - fade;
    return { first, count, fade, at: end - count };
  });
}

const CLIP = { cuts: [{ first: 907, count: 1800, at: 0, fade: 0 }] };
const CUTS = { cuts: fiveCuts() };
const TITLED = { cuts: fiveCuts([0, 30, 0, 30]), title: { at: 40, count: 90 } };

/** Each has its video, its work, and the least multiple of the best peer's speed that it must reach. */
const ROWS = {
  'a 60 s clip': ['converted.mp4', CLIP, 10],
  'five 6 s cuts': ['converted.mp4', CUTS, 4],
  'with two 1 s cross-fades and a 3 s title': ['converted.mp4', TITLED, 2.5],
  'five cuts, nothing to copy': ['open-groups.mp4', CUTS, 1],
  'with cross-fades and a title, nothing to copy': ['open-groups.mp4', TITLED, 1],
  'five cuts of a camera file': ['camera.mp4', CUTS],
};

/** Of the frames that come from one cut alone: whether they are the right ones, and their PSNR. */
async function qualityOf(path, source, { cuts, title }) {
  const numbers = await numbersIn(path);
  const psnrs = [];
  let wrong = Math.abs(numbers.length - cuts.at(-1).at - cuts.at(-1).count);
  for (const [i, { first, count, at, fade }] of cuts.entries()) {
    const isPlain = (n) =>
      n >= fade &&
      at + n < (cuts[i + 1]?.at ?? Infinity) &&
      !(at + n >= title?.at && at + n < title.at + title.count);
    wrong += upTo(count).filter((n) => isPlain(n) && numbers[at + n] !== (first + n) % 300).length;
    // The source repeats every 300 frames. Of a long cut, the first 6 s are compared.
    const trims = [
      `trim=start_frame=${first % 300}`,
      `trim=start_frame=${at}:end_frame=${at + Math.min(count, 180)}`,
    ];
    psnrs.push(...(await psnrsOf(path, source, ...trims)).filter((_, n) => isPlain(n)));
  }
  const error = psnrs.reduce((sum, db) => sum + 10 ** (-db / 10), 0) / psnrs.length;
  return {
    wrong,
    psnr: -10 * Math.log10(error),
    worst: Math.min(...psnrs),
    bytes: statSync(path).size,
  };
}

async function copyingTime(source, { cuts }) {
  const [list, out] = ['list.txt', 'copy.mp4'].map((name) => join(newFolder(), name));
  const entry = ({ first, count }) =>
    `file '${source}'\ninpoint ${first / FPS}\noutpoint ${(first + count) / FPS}\n`;
  writeFileSync(list, cuts.map(entry).join(''));
  const start = performance.now();
  await ffmpeg`-f concat -safe 0 -i ${list} -c copy ${out}`;
  return performance.now() - start;
}

const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

function cellOf({ ms, bytes, psnr, worst, wrong }) {
  const quality = wrong
    ? `${wrong} frames wrong`
    : `${psnr.toFixed(2)} dB, worst ${worst.toFixed(1)}`;
  return `${seconds(ms)}, ${(bytes / 1e6).toFixed(1)} MB, ${quality}`;
}

export function run(filters) {
  const measure = async ({ onPage }) => {
    const rows = [];
    for (const row of among(Object.keys(ROWS), filters)) {
      const [video, work, target] = ROWS[row];
      const source = await longVideo(video);
      // The peers encode at the source's bitrate. So does framewell where it copies nothing, to compare like with like.
      const bitrate = Math.round((statSync(source).size * 8) / 300);
      const names = among(['framewell', ...PEERS], filters);
      const results = names.map(() => ({ times: [] }));
      for (let round = 0; round < ROUNDS; round++) {
        for (const [i, name] of names.entries()) {
          const asked = name === 'framewell' && target !== 1 ? null : bitrate;
          const { ms, path, copied } = await onPage(
            (call) => call('time', name, `/near/${video}`, work, asked),
            { onDisk: true },
          );
          results[i].times.push(ms);
          if (round === 0)
            Object.assign(results[i], { copied }, await qualityOf(path, source, work));
          results[i].ms = median(results[i].times);
          rmSync(path);
        }
      }
      const [ours, ...peers] = results;
      const [best] = peers.toSorted((a, b) => a.ms - b.ms);
      const ratio = best?.ms / ours.ms;
      // PSNR rises by about 3 dB when the size doubles.
      const isAsGood =
        target !== 1 || ours.psnr - 10 * Math.log10(ours.bytes / best?.bytes) >= best?.psnr;
      const outcome = target
        ? [`${target}x`, verdict(ratio >= target && isAsGood && ours.wrong === 0)]
        : ['', ''];
      const floor = seconds(await copyingTime(source, work));
      rows.push([
        row,
        `${cellOf(ours)}, ${ours.copied} copied`,
        ...peers.map(cellOf),
        floor,
        `${ratio.toFixed(2)}x`,
        ...outcome,
      ]);
    }
    return table(
      ['1080p30', 'framewell', ...PEERS, '`ffmpeg -c copy`', 'Speed', 'Target', ''],
      rows,
    );
  };
  return withBrowser('bench/export/page.ts', measure, longVideo);
}
