import { setTimeout as sleep } from 'node:timers/promises';
import { withBrowser } from '../support/browser.mjs';
import { median, table, verdict } from '../support/tables.mjs';

const LOAD = { width: 1280, height: 720, fps: 30, bitrate: 3e6, sound: true };

export function run() {
  return withBrowser('bench/record/page.ts', ({ onPage, rendererMemory }) =>
    onPage(
      async (call, page) => {
        await call('start', 'framewell', LOAD);
        const playing = call('play', 606);
        const start = Date.now();
        /** The median over the twenty seconds before, and what is left after a garbage collection. */
        async function megabytesAt(seconds) {
          await sleep(start + (seconds - 20) * 1000 - Date.now());
          const samples = [];
          while (samples.length < 40) samples.push(await sleep(480).then(rendererMemory));
          for (const session of [
            await page.createCDPSession(),
            ...page.workers().map(({ client }) => client),
          ])
            await session.send('HeapProfiler.collectGarbage');
          await sleep(2000);
          return [median(samples), await rendererMemory()].map((bytes) => Math.round(bytes / 1e6));
        }
        const [early, late] = [await megabytesAt(60), await megabytesAt(600)];
        await playing;
        await call('stop');
        const rows = ['as it runs', 'after a garbage collection'].map((name, i) => [
          name,
          `${early[i]} MB`,
          `${late[i]} MB`,
          verdict(late[i] - early[i] <= 20),
        ]);
        return table(['720p30 with sound', 'After 1 minute', 'After 10', 'Within 20 MB'], rows);
      },
      { onDisk: true },
    ),
  );
}
