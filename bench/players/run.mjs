import { withBrowser } from '../support/browser.mjs';
import { median, table, verdict } from '../support/tables.mjs';
import { benchVideo } from '../support/videos.mjs';

const ROUNDS = 3;
const script = (seconds, at) => Array.from({ length: seconds * 60 }, (_, draw) => at(draw / 60));
const steady = (from, rate, seconds = 6) =>
  script(seconds, (t) => ({ time: from + rate * t, rate }));
/** Ten clips of a second, out of order, none of which starts on a keyframe. */
const CLIPS = [4.3, 0.2, 7.4, 2.1, 8.8, 5.6, 1.3, 6.9, 3.2, 8.1];

const LOADS = [
  { name: '1x', scripts: [steady(0, 1)] },
  { name: '0.25x', scripts: [steady(1, 0.25)] },
  { name: '2x', scripts: [steady(0, 2, 5)] },
  { name: '-1x', scripts: [steady(9, -1)] },
  {
    name: 'ramp from 2x to -1x',
    scripts: [script(6, (t) => ({ time: 1 + 2 * t - (t * t) / 4, rate: 2 - t / 2 }))],
  },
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

const percent = (share) => `${(share * 100).toFixed(1)} %`;

/** `filters` narrow a run, for tuning, to the hosts whose names hold one of the words. */
export function run(filters) {
  return withBrowser('bench/players/page.ts', async ({ call }) => {
    const hosts = (await call('hostNames')).filter(
      (host) => filters.length === 0 || filters.includes(host),
    );
    const rows = [];
    const costs = [];
    for (const { name, video = '1080p.mp4', scripts, figure = 'exact' } of LOADS) {
      console.error(name);
      await benchVideo(video);
      const shares = [];
      for (const host of hosts) {
        const runs = [];
        for (let round = 0; round < ROUNDS; round++)
          runs.push(await call('play', host, video, scripts));
        shares.push(median(runs.map((result) => result[figure])));
        if (host === 'framewell') costs.push(median(runs.map(({ ms }) => ms)));
      }
      const target = figure === 'cuts' ? 1 : 0.99;
      rows.push([name, ...shares.map(percent), percent(target), verdict(shares[0] >= target)]);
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
  });
}
