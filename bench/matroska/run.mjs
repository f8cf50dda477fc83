import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ffmpeg } from '../../test/support/ffmpeg.mjs';
import { mediaMaker } from '../../test/support/media.mjs';
import { withBrowser } from '../support/browser.mjs';
import { longVideo } from '../support/long-videos.mjs';
import { median, table } from '../support/tables.mjs';

const ROUNDS = 3;
const remuxed = (name, seconds) => async (out) =>
  ffmpeg`-i ${await longVideo(name)} -t ${seconds} -c copy ${out}`;

const matroskaVideo = mediaMaker(
  {
    '2-seconds.mkv': remuxed('camera.mp4', 2),
    '30-seconds.mkv': remuxed('camera.mp4', 30),
    '5-minutes.mkv': remuxed('camera.mp4', 300),
    '1-hour.mkv': remuxed('camera-hour.mp4', 3600),
  },
  ['bench/matroska/run.mjs'],
);

const LOADS = [
  ['2-seconds.mkv', 'file'],
  ['2-seconds.mkv', 'far'],
  ['30-seconds.mkv', 'file'],
  ['30-seconds.mkv', 'far'],
  ['5-minutes.mkv', 'file'],
  ['5-minutes.mkv', 'near'],
  ['1-hour.mkv', 'file'],
];

export function run() {
  const measure = async ({ call, onPage }) => {
    const viewers = (await call('viewerNames')).filter((name) => !/keyframes|WebAV/.test(name));
    const rows = [];
    for (const [name, place] of LOADS) {
      const path = await matroskaVideo(name);
      const open = (viewer) => async (inPage, page) => {
        await page.evaluate("document.body.innerHTML = '<input type=file>'");
        await (await page.$('input')).uploadFile(path);
        // A new page is still busy starting.
        await inPage('viewerNames').then(() => sleep(300));
        return inPage(
          'open',
          viewer,
          place !== 'file' && `/${place}/${name}?${crypto.randomUUID()}`,
        );
      };
      const runs = viewers.map(() => []);
      for (let round = 0; round < ROUNDS; round++) {
        for (const [n, viewer] of viewers.entries())
          runs[n].push(await onPage(open(viewer), { onDisk: true }));
      }
      const load = `${name.replace('-', ' ').replace('.mkv', '')}, ${place}`;
      const megabytes = (statSync(path).size / 1e6).toFixed(0);
      rows.push([load, megabytes, ...runs.map((times) => median(times).toFixed(0))]);
    }
    return table(['Ms to the first picture', 'MB', ...viewers], rows);
  };
  return withBrowser('bench/matroska/page.ts', measure, matroskaVideo);
}
