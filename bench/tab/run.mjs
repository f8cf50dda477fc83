import { withBrowser } from '../support/browser.mjs';
import { median, table, verdict } from '../support/tables.mjs';
import { benchVideo } from '../support/videos.mjs';

const VIEWPORT = { width: 1216, height: 600 };

export async function run() {
  await benchVideo('1-hour.mp4');
  return withBrowser('bench/tab/page.ts', async ({ call, onPage }) => {
    const asset = await call('makeAsset');
    const withTab = (use) =>
      onPage(async (inPage, page) => {
        await page.setViewport(VIEWPORT);
        return use(await inPage('openTab', asset), inPage, page);
      });
    const times = { alone: [], tab: [] };
    for (let round = 0; round < 7; round++) {
      times.alone.push(await call('openAlone'));
      times.tab.push(await withTab((ms) => ms));
    }
    const [alone, tab] = Object.values(times).map(median);

    const { tasks, bytes, edits } = await withTab(async (_, inPage, page) => {
      await inPage('startWatching');
      await gesture(page);
      return inPage('watched');
    });
    if (edits !== 2) throw new Error('The gestures missed the clip.');
    const long =
      tasks.length === 0
        ? 'none'
        : `${tasks.length}, the longest ${Math.max(...tasks).toFixed(0)} ms`;
    return table(
      ['What', 'Target', 'Measured', ''],
      [
        [
          'picture shown, against `openVideo` alone',
          'at most 2x',
          `${(tab / alone).toFixed(2)}x: ${tab.toFixed(0)} and ${alone.toFixed(0)} ms`,
          verdict(tab <= 2 * alone),
        ],
        ['tasks over 50 ms while dragging and zooming', 'none', long, verdict(tasks.length === 0)],
        [
          'frames and audio in the cache',
          'within 256 MB',
          `at most ${Math.round(bytes / 1e6)} MB`,
          verdict(bytes <= 256e6),
        ],
      ],
    );
  });
}

async function gesture(page) {
  async function drag(selector, by) {
    const { x, y, width, height } = await (await page.$(`video-tab >>> ${selector}`)).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + by, y + height / 2, { steps: 60 });
    await page.mouse.up();
  }
  await drag('[part=ruler]', -400);
  await drag('[part~=handle][part~=end]', 150);
  await drag('[part~=picked]', -200);
  for (const deltaY of [-100, 100]) {
    for (let notch = 0; notch < 30; notch++) {
      await page.mouse.wheel({ deltaY });
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
  await drag('[part=ruler]', 300);
}
