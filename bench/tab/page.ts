import { addClip, createAsset, openVideo, usage } from 'framewell';
import 'framewell/elements';

const SRC = '/media/1-hour.mp4';

export async function makeAsset() {
  let asset = await createAsset(SRC);
  for (let n = 0; n < 500; n++)
    asset = addClip(asset, {
      id: `c${n}`,
      start: n * 7.1,
      end: n * 7.1 + (n === 200 ? 400 : 4 + (n % 9)),
    });
  return asset;
}

export async function openAlone() {
  const start = performance.now();
  await (await openVideo(SRC)).frameAt(0);
  return performance.now() - start;
}

export async function openTab(asset) {
  const { drawImage } = CanvasRenderingContext2D.prototype;
  const drawn = Promise.withResolvers();
  CanvasRenderingContext2D.prototype.drawImage = function (source, ...place) {
    drawImage.call(this, source, ...place);
    if (source instanceof VideoFrame) drawn.resolve(performance.now());
  };
  const start = performance.now();
  document.body.append(Object.assign(document.createElement('video-tab'), { asset, clip: 'c200' }));
  return (await drawn.promise) - start;
}

const seen = { tasks: [], bytes: 0, edits: 0 };

export function startWatching() {
  new PerformanceObserver((list) =>
    seen.tasks.push(...list.getEntries().map(({ duration }) => duration)),
  ).observe({ type: 'longtask' });
  setInterval(async () => (seen.bytes = Math.max(seen.bytes, (await usage()).bytes)), 100);
  document.addEventListener('change', () => seen.edits++);
}

export const watched = () => seen;
