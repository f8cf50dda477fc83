import { createAsset, Playback, usage } from 'framewell';
import { frameNumber } from '../support/frame-number.js';

const FPS = 30;

/** Cuts from all over two videos, `frames` long, in which every seventh cross-fades into the next. */
function itemsOf(count, frames, assets) {
  return Array.from({ length: count }, (_, i) => {
    const first = (i * 1237 + 7) % 8000;
    const length = (frames + (i % 7 === 3 ? 6 : 0)) / FPS;
    return {
      id: `${i}`,
      asset: assets[i % assets.length].id,
      at: (i * frames) / FPS,
      length,
      offset: first / FPS,
      first,
    };
  });
}

/** Plays the first `seconds` of a sequence on the host's clock, with audio, and checks the top layer of every draw. */
export async function play(urls, count, frames, seconds) {
  const assets = await Promise.all(urls.map((url) => createAsset(url)));
  const items = itemsOf(count, frames, assets);
  const playback = new Playback();
  const openedAt = performance.now();
  const player = playback.sequence({
    version: 1,
    width: 1920,
    height: 1080,
    frameRate: FPS,
    assets,
    items,
  });
  player.rate = 1;
  await player.ready();
  const opening = performance.now() - openedAt;

  const [checks, most] = [[], { bytes: 0, decoders: 0 }];
  const watching = setInterval(async () => {
    const now = await usage();
    for (const key in most) most[key] = Math.max(most[key], now[key]);
  }, 100);
  let [spent, lastItem] = [0, undefined];
  const start = await new Promise(requestAnimationFrame);
  for (
    let time = 0;
    time < seconds;
    time = ((await new Promise(requestAnimationFrame)) - start) / 1000
  ) {
    const before = performance.now();
    playback.update();
    player.time = time;
    const { item, source } = player.layers.at(-1);
    spent += performance.now() - before;
    const wanted =
      (item.first + Math.floor((time + 0.0005) * FPS) - Math.round(item.at * FPS)) % 300;
    checks.push({
      cut: item !== lastItem,
      exact: !!source && (await frameNumber(source)) === wanted,
    });
    lastItem = item;
  }
  clearInterval(watching);
  playback.close();
  const share = (list) => list.filter(({ exact }) => exact).length / list.length;
  const cuts = checks.filter(({ cut }) => cut);
  return {
    ...most,
    opening,
    exact: share(checks),
    cuts: share(cuts),
    cutCount: cuts.length,
    ms: spent / checks.length,
  };
}
