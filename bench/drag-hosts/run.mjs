import { LOADS } from '../drag/run.mjs';
import { withBrowser } from '../support/browser.mjs';
import { longVideo } from '../support/long-videos.mjs';
import { among, table } from '../support/tables.mjs';

export function run(filters) {
  const measure = async ({ call, onPage }) => {
    const hosts = among(await call('hostNames'), filters);
    const rows = [];
    for (const { name, video, from } of LOADS) {
      await longVideo(video);
      const cells = [];
      for (const host of hosts) {
        const url = `/${from}/${video}?${crypto.randomUUID()}`;
        const { pictures, draws } = await onPage((inPage) => inPage('drag', host, url), {
          onDisk: true,
        });
        cells.push(`${pictures.toFixed(0)} of ${draws.toFixed(0)}`);
      }
      rows.push([name, ...cells]);
    }
    return table(['New pictures and draws a second', ...hosts], rows);
  };
  return withBrowser('bench/drag-hosts/page.ts', measure, longVideo);
}
