import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { withBrowser } from '../support/browser.mjs';
import { longVideo } from '../support/long-videos.mjs';
import { among, median, table, verdict } from '../support/tables.mjs';

const ROUNDS = 7;
const VIDEOS = {
  converted: 'converted.mp4',
  camera: 'camera.mp4',
  'an hour, converted': 'converted-hour.mp4',
  'camera, an hour, index last': 'camera-hour.mp4',
  '4K, index last': '4k.mp4',
  fragmented: 'fragmented.mp4',
};
const far = (video) => `/far/${video}?${crypto.randomUUID()}`;

export function run(filters) {
  const chosen = among([...Object.keys(VIDEOS), 'the tab'], filters);
  const measure = async (browser) => {
    const tables = [
      await firstPictures(
        browser,
        chosen.filter((name) => name in VIDEOS),
      ),
    ];
    if (chosen.includes('the tab')) tables.push(await filledTab(browser));
    return tables.join('\n\n');
  };
  return withBrowser('bench/opening/page.ts', measure, longVideo);
}

async function firstPictures({ call, onPage }, names) {
  // WebAV downloads a whole file first.
  const viewers = (await call('viewerNames')).filter((name) => !/keyframes|WebAV/.test(name));
  const rows = [];
  for (const name of names) {
    await longVideo(VIDEOS[name]);
    const runs = viewers.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [n, viewer] of viewers.entries()) {
        if (round > 0 && !(runs[n][0] < 5000)) continue;
        const use = async (inPage) => {
          // A new page is still busy starting.
          await inPage('viewerNames').then(() => sleep(300));
          return inPage('open', viewer, far(VIDEOS[name]));
        };
        runs[n].push((await onPage(use, { onDisk: true })) ?? Infinity);
      }
    }
    const [own, element] = runs.map(median);
    const cells = runs.map(median).map((ms) => (ms < Infinity ? ms.toFixed(0) : 'over 15,000'));
    const ratio = element < Infinity ? `${(own / element).toFixed(2)}x ` : '';
    rows.push([name, ...cells, ratio + verdict(own <= 1.5 * element)]);
  }
  return table(
    ['Ms from a far URL to the first picture', ...viewers, 'At most 1.5x `<video>`'],
    rows,
  );
}

async function filledTab({ onPage, host }) {
  const video = 'converted-hour.mp4';
  const { size } = statSync(await longVideo(video));
  const runs = [];
  for (let round = 0; round < 3; round++) {
    const use = async (call, page) => {
      await page.setViewport({ width: 1216, height: 600 });
      host.sent = 0;
      const ms = await call('fillTab', far(video));
      // What it goes on to read counts too.
      await sleep(1500);
      return { ms, share: host.sent / size };
    };
    runs.push(await onPage(use, { onDisk: true }));
  }
  const [ms, share] = ['ms', 'share'].map((figure) => median(runs.map((each) => each[figure])));
  const measured = `${(ms / 1000).toFixed(2)} s, and ${(100 * share).toFixed(2)} % of ${(size / 1e9).toFixed(1)} GB`;
  return table(
    ['Load', 'Target', 'Measured', ''],
    [
      [
        "the tab's thumbnails and waveform, one converted hour, far",
        '2 s, and under 1 % of the file',
        measured,
        verdict(ms <= 2000 && share < 0.01),
      ],
    ],
  );
}
