import { percent } from '../players/run.mjs';
import { withBrowser } from '../support/browser.mjs';
import { longVideo } from '../support/long-videos.mjs';
import { among, table, verdict } from '../support/tables.mjs';

/** Each has its videos, how many items, how many frames each, and how many seconds are played. */
const LOADS = {
  '5 items of 1 s': [['converted.mp4'], 5, 30, 5],
  '500 items of 1 s, the first 30': [['converted.mp4'], 500, 30, 30],
  '500 items of 0.4 s, all': [['converted.mp4'], 500, 12, 200],
  '500 items of 1 s, converted and camera files by turns, the first 30': [
    ['converted.mp4', 'camera.mp4'],
    500,
    30,
    30,
  ],
};

export function run(filters) {
  const measure = async ({ call }) => {
    const rows = [];
    for (const name of among(Object.keys(LOADS), filters)) {
      const [videos, ...load] = LOADS[name];
      await Promise.all(videos.map(longVideo));
      const result = await call(
        'play',
        videos.map((video) => `/near/${video}`),
        ...load,
      );
      const { exact, cuts, cutCount, bytes, decoders, ms, opening } = result;
      const isMet = exact >= 0.99 && cuts === 1 && bytes <= 256e6 && decoders <= 12;
      const costs = [
        `${Math.round(bytes / 1e6)} MB, ${decoders} decoders`,
        `${ms.toFixed(2)} ms`,
        `${Math.round(opening)} ms`,
      ];
      rows.push([
        name,
        percent(exact),
        `${Math.round(cuts * cutCount)} of ${cutCount}`,
        ...costs,
        verdict(isMet),
      ]);
    }
    const head = [
      '1080p30',
      'Exact draws',
      'Exact cuts',
      'At most',
      "Host's thread a draw",
      'First frame',
      '',
    ];
    return table(head, rows);
  };
  return withBrowser('bench/sequence/page.ts', measure, longVideo);
}
