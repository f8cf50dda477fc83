import { percent, playLoad, steady } from '../players/run.mjs';
import { withBrowser } from '../support/browser.mjs';
import { effectVideo } from '../support/effect-videos.mjs';
import { among, table, verdict } from '../support/tables.mjs';

const LOADS = [
  { name: 'VP9 WebM, 1080p at 1x', video: '1080p.webm', scripts: [steady(0, 1)] },
  { name: 'VP9 WebM, 720p at -1x', video: '720p.webm', scripts: [steady(9, -1)] },
  { name: 'converted, 1080p at 1x', video: '1080p.mp4', scripts: [steady(0, 1)] },
  { name: 'converted, 720p at -1x', video: '720p.mp4', scripts: [steady(9, -1)] },
];

export function run(filters) {
  const measure = async (browser) => {
    const all = (await browser.call('hostNames')).filter((name) => !name.includes('<video>'));
    const hosts = among(all, filters);
    const names = among(
      LOADS.map(({ name }) => name),
      filters,
    );
    const rows = [];
    for (const load of LOADS.filter(({ name }) => names.includes(name))) {
      // Only the kit reads a converted video's alpha.
      const readers = load.video.endsWith('.webm') ? hosts : hosts.slice(0, 1);
      const results = await playLoad(browser, load, readers, effectVideo);
      const cells = hosts.map((_, n) => (results[n] ? percent(results[n].share) : ''));
      rows.push([load.name, ...cells, verdict(results[0].share >= 0.99)]);
    }
    return table(['Exact draws, with alpha', ...hosts, 'At least 99 %'], rows);
  };
  return withBrowser('bench/players/page.ts', measure, effectVideo);
}
