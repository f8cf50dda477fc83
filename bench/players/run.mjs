import { withBrowser } from '../support/browser.mjs';
import { longVideo } from '../support/long-videos.mjs';
import { among, median, table, verdict } from '../support/tables.mjs';
import { benchVideo } from '../support/videos.mjs';

const ROUNDS = 3;
const script = (seconds, at) => Array.from({ length: seconds * 60 }, (_, draw) => at(draw / 60));
export const steady = (from, rate, seconds = 6) =>
  script(seconds, (t) => ({ time: from + rate * t, rate }));
/** Ten clips of a second, out of order, none of which starts on a keyframe. */
const CLIPS = [4.3, 0.2, 7.4, 2.1, 8.8, 5.6, 1.3, 6.9, 3.2, 8.1];

export const LOADS = [
  { name: '1x', scripts: [steady(0, 1)] },
  { name: '0.25x', scripts: [steady(1, 0.25)] },
  { name: '2x', scripts: [steady(0, 2, 5)] },
  { name: '-1x', scripts: [steady(9, -1)] },
  {
    name: 'ramp from 2x to -1x',
    scripts: [script(6, (t) => ({ time: 1 + 2 * t - (t * t) / 4, rate: 2 - t / 2 }))],
  },
  {
    name: 'camera file at -1x',
    video: 'camera-30-seconds.mp4',
    scripts: [steady(29, -1)],
    gap: 100,
  },
  { name: 'camera file at 4x', video: 'camera-30-seconds.mp4', scripts: [steady(0, 4)], gap: 100 },
  { name: '4K at -1x', video: '4k-part.mp4', scripts: [steady(9, -1)], gap: 100 },
  {
    name: 'four 720p players',
    video: '720p.mp4',
    scripts: [0, 1.1, 2.2, 3.3].map((from) => steady(from, 1)),
  },
  {
    name: 'first frames of announced cuts',
    figure: 'cuts',
    scripts: [
      script(10, (t) => ({
        time: CLIPS[Math.floor(t)] + (t % 1),
        rate: 1,
        clip: CLIPS[Math.floor(t)],
      })),
    ],
  },
];

export const percent = (share) => `${(share * 100).toFixed(1)} %`;

export const playersVideo = (name) => (/camera|4k/.test(name) ? longVideo(name) : benchVideo(name));

/** For each host, the medians of its share of exact draws, its longest gap and its time on the host's thread. */
export async function playLoad({ call }, load, hosts, videoOf = playersVideo) {
  const { name, video = '1080p.mp4', scripts, figure = 'exact', hardware } = load;
  console.error(name);
  await videoOf(video);
  const results = [];
  for (const host of hosts) {
    const runs = [];
    // A peer that misses most draws does so in every round.
    while (runs.length < ROUNDS && (host === 'framewell' || !(runs[0]?.[figure] < 0.5)))
      runs.push(await call('play', host, video, scripts, hardware));
    const [share, gap, ms] = [figure, 'gap', 'ms'].map((key) =>
      median(runs.map((run) => run[key])),
    );
    results.push({ share, gap, ms });
  }
  return results;
}

export function run(filters) {
  const measure = async ({ call }) => {
    const hosts = among(await call('hostNames'), filters);
    const names = among(
      LOADS.map(({ name }) => name),
      filters,
    );
    const rows = [];
    const costs = [];
    for (const load of LOADS.filter(({ name }) => names.includes(name))) {
      const results = await playLoad({ call }, load, hosts);
      const [{ share, gap, ms }] = results;
      const least = load.figure === 'cuts' ? 1 : 0.99;
      const cells = results.map(
        (each) => percent(each.share) + (load.gap ? `, gap ${each.gap.toFixed(0)} ms` : ''),
      );
      const target = percent(least) + (load.gap ? `, gap ${load.gap} ms` : '');
      rows.push([load.name, ...cells, target, verdict(share >= least && !(gap > load.gap))]);
      costs.push(ms);
    }

    const { bytes, decoders, exact } = await call('waitAtCuts', '1080p.mp4');
    const worst = Math.max(...costs);
    return [
      table(['Exact draws', ...hosts, 'Target', ''], rows),
      table(
        ['Load', 'Target', 'Measured', ''],
        [
          [
            '50 players waiting at their cuts',
            '256 MB and 12 decoders',
            `at most ${Math.round(bytes / 1e6)} MB and ${decoders} decoders; ${exact} exact when switched on`,
            verdict(bytes <= 256e6 && decoders <= 12 && exact === 50),
          ],
          [
            "the host's thread, per player and draw",
            'under 0.3 ms',
            `${median(costs).toFixed(2)} ms; ${worst.toFixed(2)} ms in the worst load`,
            verdict(worst < 0.3),
          ],
        ],
      ),
    ].join('\n\n');
  };
  return withBrowser('bench/players/page.ts', measure, playersVideo);
}
