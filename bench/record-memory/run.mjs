import { setTimeout as sleep } from 'node:timers/promises';
import { withBrowser } from '../support/browser.mjs';
import { median, table, verdict } from '../support/tables.mjs';

const LOAD = { width: 1280, height: 720, fps: 30, bitrate: 3e6, sound: true };

export function run() {
  return withBrowser('bench/record/page.ts', ({ onPage, rendererMemory }) =>
    onPage(
      async (call) => {
        await call('start', 'framewell', LOAD);
        const playing = call('play', 601);
        const start = Date.now();
        /** The median over the twenty seconds before, since memory rises and falls with collections. */
        async function megabytesAt(seconds) {
          await sleep(start + (seconds - 20) * 1000 - Date.now());
          const samples = [];
          while (samples.length < 40) samples.push(await sleep(480).then(rendererMemory));
          return Math.round(median(samples) / 1e6);
        }
        const [early, late] = [await megabytesAt(60), await megabytesAt(600)];
        await playing;
        await call('stop');
        const row = ['720p30 with sound', `${early} MB`, `${late} MB`, verdict(late - early <= 20)];
        return table(["The page's process", 'After 1 minute', 'After 10', 'Within 20 MB'], [row]);
      },
      { onDisk: true },
    ),
  );
}
