import { execFileSync, execSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ffmpeg } from '../../test/support/ffmpeg.mjs';
import { newFolder } from '../../test/support/folders.mjs';
import { numbersIn } from '../../test/support/inspect.mjs';
import { withBrowser } from '../support/browser.mjs';
import { median, table, verdict } from '../support/tables.mjs';

const ROUNDS = 3;

/** Milliseconds a frame for each contender, from a short and a long run. They take turns. */
async function slopes(contenders, [short, long]) {
  const rounds = contenders.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, time] of contenders.entries())
      rounds[i].push((-(await time(short)) + (await time(long))) / (long - short));
  }
  return rounds.map(median);
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const ms = (time) => `${time.toFixed(1)} ms`;

const ROWS = {
  async plain({ inPage }) {
    const [ours, mediabunny, ccapture, bare] = await slopes(
      ['framewell', 'Mediabunny', 'CCapture', 'bare'].map((name) => inPage(name, 1)),
      [30, 330],
    );
    const others = `Mediabunny ${ms(mediabunny)}, CCapture ${ms(ccapture)}, bare encoder ${ms(bare)}`;
    return [
      '1080p, one sample, to MP4',
      ms(ours),
      others,
      verdict(ours <= Math.min(mediabunny, ccapture)),
    ];
  },

  async blur({ inPage }) {
    const [ours, ccapture] = await slopes(
      ['framewell', 'CCapture'].map((name) => inPage(name, 8)),
      [4, 28],
    );
    return [
      '1080p, 8 samples with a shutter, at least 2x',
      `${ms(ours)}: ${(ccapture / ours).toFixed(2)}x`,
      `CCapture ${ms(ccapture)}`,
      verdict(ours * 2 <= ccapture),
    ];
  },

  async prores({ inPage }) {
    execSync('npm run --silent build');
    const [master, raw, copy] = ['master.mov', 'frames.rgba', 'copy.mov'].map((name) =>
      join(newFolder(), name),
    );
    const render = (frames, ...output) =>
      execFileSync(
        'node',
        [
          'dist/cli/main.js',
          'render',
          'bench/movie/scene.ts',
          '--samples',
          '1',
          '--fps',
          '60',
          '--duration',
          `${frames}/60`,
          '--overwrite',
          '-o',
          ...output,
        ],
        { stdio: 'ignore' },
      );
    const frames = newFolder();
    render(45, frames);
    await ffmpeg`-i ${`${frames}/frame_%04d.png`} -pix_fmt rgb48le -f rawvideo ${raw}`;
    const alone = (
      count,
    ) => ffmpeg`-f rawvideo -pixel_format rgb48le -video_size 1920x1080 -i ${raw} -frames:v ${count}
      -vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp,format=yuv422p10le -c:v prores_ks -profile:v hq ${copy}`;
    const contenders = [
      (count) => timed(() => render(count, master)),
      inPage('drawing', 1),
      (count) => timed(() => alone(count)),
    ];
    const [ours, drawing, encoding] = await slopes(contenders, [5, 45]);
    const ratio = ours / (drawing + encoding);
    return [
      '`framewell render` to ProRes, at most 1.3x',
      `${ms(ours)}: ${ratio.toFixed(2)}x`,
      `drawing ${ms(drawing)}, ffmpeg ${ms(encoding)}`,
      verdict(ratio <= 1.3),
    ];
  },

  async '4k'({ onPage, rendererMemory }) {
    const runs = [];
    for (const frames of [100, 1000]) {
      const samples = [];
      let result;
      const rendering = onPage((call) => call('time', 'framewell', frames, 1, [3840, 2160]), {
        onDisk: true,
      });
      void rendering.then((value) => (result = value));
      while (!result)
        samples.push(
          await sleep(200)
            .then(rendererMemory)
            .catch(() => 0),
        );
      const whole = (await numbersIn(result.path)).filter((number, i) => number === i).length;
      runs.push({ ...result, whole, megabytes: Math.round(Math.max(...samples) / 1e6) });
    }
    const [short, long] = runs;
    const facts = `${long.whole} of 1,000 frames; at most ${short.megabytes} MB for 100 and ${long.megabytes} MB for 1,000`;
    return [
      '4K60: every frame, memory within a tenth',
      ms((long.ms - short.ms) / 900),
      facts,
      verdict(long.whole === 1000 && long.megabytes <= short.megabytes * 1.1),
    ];
  },
};

export function run(filters) {
  return withBrowser('bench/movie/page.ts', async (browser) => {
    const inPage = (name, samples) => async (frames) => {
      const { ms, path } = await browser.onPage((call) => call('time', name, frames, samples), {
        onDisk: true,
      });
      if (path && frames < 50 && (await numbersIn(path)).length !== frames)
        throw new Error(`${name} lost frames.`);
      return ms;
    };
    const rows = [];
    for (const name of filters.length > 0 ? filters : Object.keys(ROWS))
      rows.push(await ROWS[name]({ ...browser, inPage }));
    return table(['Time for a frame', 'framewell', 'Beside', ''], rows);
  });
}
