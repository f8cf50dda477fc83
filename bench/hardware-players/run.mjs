import { LOADS, percent, playersVideo, playLoad } from '../players/run.mjs';
import { withBrowser } from '../support/browser.mjs';
import { among, table, verdict } from '../support/tables.mjs';

export function run(filters) {
  const measure = async (browser) => {
    // The element's decoder cannot be wrapped.
    const hosts = (await browser.call('hostNames')).filter((name) => !name.includes('<video>'));
    const names = among(
      LOADS.map(({ name }) => name),
      filters,
    );
    const rows = [];
    for (const load of LOADS.filter(({ name }) => names.includes(name))) {
      const results = await playLoad(browser, { ...load, hardware: true }, hosts);
      const shares = results.map(({ share }) => share);
      rows.push([load.name, ...shares.map(percent), verdict(shares[0] === Math.max(...shares))]);
    }
    return table(['Exact draws, simulated', ...hosts, 'No fewer'], rows);
  };
  return withBrowser('bench/players/page.ts', measure, playersVideo);
}
