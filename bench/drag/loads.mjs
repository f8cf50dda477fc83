import { withBrowser } from '../support/browser.mjs';
import { longVideo } from '../support/long-videos.mjs';
import { among, median, table, verdict } from '../support/tables.mjs';

/** Each round lets go at another place in a group of pictures. */
const SECONDS = [5, 5.11, 4.93];

/** A load has a `name`, a `video` and where that is (`from`), and may have a target: so many `pictures` a second, or so many `times` the best peer's. */
export function runDrags(loads, filters) {
  const measure = async (browser) => {
    const viewers = among(await browser.call('viewerNames'), filters);
    const names = among(
      loads.map(({ name }) => name),
      filters,
    );
    const rows = [];
    for (const load of loads.filter(({ name }) => names.includes(name))) {
      rows.push(rowOf(load, viewers, await timeLoad(browser, load, viewers)));
      console.error(rows.at(-1).join(' | '));
    }
    const header = [
      'Pictures a second; seconds from the pointer; ms to the exact frame',
      ...viewers,
    ];
    return table([...header, 'Pictures', 'Nearest', 'Exact first'], rows);
  };
  return withBrowser('bench/drag/page.ts', measure, longVideo);
}

async function timeLoad({ onPage }, load, viewers) {
  const { name, video, from, hardware, duration = 300, rate = 30 } = load;
  const path = await longVideo(video);
  const runs = {};
  for (const seconds of SECONDS) {
    for (const viewer of viewers) {
      // The element's decoder cannot be wrapped, and one that cannot open a file need not try thrice.
      if ((hardware && viewer.includes('<video>')) || runs[viewer]?.[0].behind === null) continue;
      const url = `/${from}/${video}?${crypto.randomUUID()}`;
      const use = async (call, page) => {
        await page.setContent('<input type="file">');
        await (await page.$('input')).uploadFile(path);
        return call('drag', viewer, {
          url,
          blob: from === 'blob',
          hardware,
          duration,
          rate,
          seconds,
        });
      };
      (runs[viewer] ??= []).push(await onPage(use, { onDisk: true }));
    }
  }
  if (runs.framewell.some(({ wrong }) => wrong > 0))
    throw new Error(`${name}: a picture was not the frame that it claimed to be.`);
  const medianOf = (list, figure) => median(list.map((run) => run[figure] ?? Infinity));
  const summary = (list) =>
    Object.fromEntries(
      ['pictures', 'behind', 'exactMs'].map((figure) => [figure, medianOf(list, figure)]),
    );
  return Object.fromEntries(Object.entries(runs).map(([viewer, list]) => [viewer, summary(list)]));
}

function rowOf({ name, pictures, times = 1 }, viewers, results) {
  const cell = ({ pictures, behind, exactMs }) =>
    behind === Infinity
      ? 'did not open'
      : `${pictures.toFixed(1)}; ${behind.toFixed(1)}; ${exactMs < Infinity ? exactMs.toFixed(0) : 'never'}`;
  const { framewell: own, ...others } = results;
  const peers = Object.values(others);
  const ratio = own.pictures / Math.max(...peers.map((peer) => peer.pictures));
  const target = pictures ? `${pictures} a second` : `${times}x`;
  return [
    name,
    ...viewers.map((viewer) => (results[viewer] ? cell(results[viewer]) : '')),
    `${ratio.toFixed(1)}x; ${target} ${verdict(pictures ? own.pictures >= pictures : ratio >= times)}`,
    verdict(peers.every(({ behind }) => own.behind < behind)),
    verdict(peers.every(({ exactMs }) => own.exactMs <= exactMs)),
  ];
}
