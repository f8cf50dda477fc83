import { setTimeout as sleep } from 'node:timers/promises';
import { withBrowser } from '../support/browser.mjs';
import { longVideo } from '../support/long-videos.mjs';
import { table } from '../support/tables.mjs';

const VIDEO = 'camera-hour.mp4';
const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

/** What the scripts of the page and its workers hold, in objects and in buffers, once their garbage is collected. */
async function heldBytes(page) {
  let bytes = 0;
  for (const session of [
    await page.createCDPSession(),
    ...page.workers().map(({ client }) => client),
  ]) {
    await session.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
    bytes += usedSize + backingStorageSize;
  }
  return bytes;
}

/** Exports in a new browser, and gives the result with the most that `sample` gave meanwhile. */
function exportWhile(minutes, sample) {
  const measure = (browser) =>
    browser.onPage(
      async (call, page) => {
        let [most, isDone] = [0, false];
        const exporting = call('exportMinutes', `/media/${VIDEO}`, minutes).finally(
          () => (isDone = true),
        );
        // A worker may end while it is being asked.
        while (!isDone)
          most = Math.max(
            most,
            await sleep(200)
              .then(() => sample(browser, page))
              .catch(() => 0),
          );
        return { ...(await exporting), most };
      },
      { onDisk: true },
    );
  return withBrowser('bench/export-memory/page.ts', measure, longVideo);
}

export async function run() {
  await Promise.all([VIDEO, 'music-hour.m4a'].map(longVideo));
  const rows = [];
  for (const minutes of [1, 10, 60]) {
    const { bytes, seconds, most } = await exportWhile(minutes, (browser) =>
      browser.rendererMemory(),
    );
    const held = await exportWhile(minutes, (_, page) => heldBytes(page));
    rows.push([
      `${minutes} min`,
      megabytes(bytes),
      `${seconds.toFixed(1)} s`,
      megabytes(held.most),
      megabytes(most),
    ]);
  }
  return table(['Export', 'File', 'Time', 'Most that scripts hold', 'Most resident memory'], rows);
}
