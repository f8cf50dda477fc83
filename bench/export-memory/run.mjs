import { setTimeout as sleep } from 'node:timers/promises';
import { withBrowser } from '../support/browser.mjs';
import { longVideo } from '../support/long-videos.mjs';
import { median, table } from '../support/tables.mjs';

const VIDEO = 'camera-hour.mp4';

export async function run() {
  await Promise.all([VIDEO, 'music-hour.m4a'].map(longVideo));
  const rows = [];
  for (const minutes of [1, 10, 60]) {
    const measure = async ({ onPage, rendererMemory }) => {
      const samples = [];
      let result;
      const exporting = onPage((call) => call('exportMinutes', `/media/${VIDEO}`, minutes), {
        onDisk: true,
      });
      void exporting.finally(() => (result = exporting));
      while (!result)
        samples.push(
          await sleep(200)
            .then(rendererMemory)
            .catch(() => 0),
        );
      const { frames, bytes, seconds } = await result;
      const memory = [median(samples), Math.max(...samples)].map(
        (each) => `${Math.round(each / 1e6)} MB`,
      );
      return [
        `${minutes} min`,
        frames,
        `${Math.round(bytes / 1e6)} MB`,
        `${seconds.toFixed(1)} s`,
        ...memory,
      ];
    };
    rows.push(await withBrowser('bench/export-memory/page.ts', measure, longVideo));
  }
  return table(['Export', 'Frames', 'File', 'Time', 'Median memory', 'Most memory'], rows);
}
