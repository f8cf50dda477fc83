import { LOADS, timeLoad } from '../frames/run.mjs';
import { withBrowser } from '../support/browser.mjs';
import { among, table, verdict } from '../support/tables.mjs';

export function run(filters) {
  return withBrowser('bench/frames/page.ts', async (browser) => {
    // The element's decoder cannot be wrapped.
    const wrapped = (await browser.call('readerNames')).filter((name) => !name.includes('<video>'));
    const readers = among(wrapped, filters);
    const names = among(
      LOADS.map(({ name }) => name),
      filters,
    );
    const wrong = Object.fromEntries(readers.map((reader) => [reader, 0]));
    const rows = [];
    for (const load of LOADS.filter(({ name }) => names.includes(name))) {
      const ms = await timeLoad(browser, { ...load, hardware: true }, readers, wrong);
      const { framewell, ...peers } = ms;
      const ratio = Math.min(...Object.values(peers)) / framewell;
      const cells = readers.map((reader) => ms[reader].toFixed(1));
      rows.push([load.name, ...cells, `${ratio.toFixed(2)}x ${verdict(ratio >= 1)}`]);
    }
    rows.push([
      'wrong frames, all rounds',
      ...Object.values(wrong),
      verdict(wrong.framewell === 0),
    ]);
    return table(['Mean ms per frame, simulated', ...readers, 'Ahead of the best peer'], rows);
  });
}
