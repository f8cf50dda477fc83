// What export tests do in their page: `window.exporting`.

import {
  addClip,
  createAsset,
  exportClip,
  exportSequence,
  openVideo,
} from '../../runtime/index.js';
import { numberOf } from './pictures.js';
import { stage } from './stage.js';

/** On a busy machine `seeked` can come just before its frame, and a frame callback may not come at all. */
async function frameShownAt(element, start) {
  for (let tries = 0; ; tries++) {
    const frame = new VideoFrame(element);
    if (Math.abs(frame.timestamp / 1e6 - start) < 0.001 || tries === 100) return frame;
    frame.close();
    await stage.sleep(10);
  }
}

/** The number in each frame, by `openVideo`, and by a `<video>` that seeks to the middle of each. */
async function numbersInBrowser(file) {
  const video = await openVideo(file);
  const element = Object.assign(document.createElement('video'), {
    src: URL.createObjectURL(file),
  });
  const numbers = { kit: [], element: [] };
  await new Promise((loaded) => (element.onloadeddata = loaded));
  for (let frame = 0; frame < video.frameCount; frame++) {
    const time = (video.timeOf(frame) + video.timeOf(frame + 1)) / 2;
    element.currentTime = time;
    await new Promise((sought) => (element.onseeked = sought));
    numbers.element.push(await numberOf(frameShownAt(element, video.timeOf(frame))));
    numbers.kit.push(await numberOf(video.frameAt(time)));
  }
  video.close();
  URL.revokeObjectURL(element.src);
  return { ...numbers, duration: element.duration };
}

/** The frames of a file that differ from those of `source` from frame `first` on: in time, or by looking more like a neighbour. */
async function framesUnlike(file, source, first) {
  const [own, original] = await Promise.all([openVideo(file), openVideo(source)]);
  const [full, small] = [own, { width: 32, height: 32 }].map(({ width, height }) =>
    new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true }),
  );
  small.imageSmoothingQuality = 'medium';
  async function pixelsAt(video, index) {
    const frame = await video.frameAt(video.timeOf(index));
    full.drawImage(frame, 0, 0, video.width, video.height);
    frame.close();
    small.drawImage(full.canvas, 0, 0, 32, 32);
    return small.getImageData(0, 0, 32, 32).data;
  }
  const sources = await Array.fromAsync({ length: own.frameCount + 2 }, (_, i) =>
    pixelsAt(original, first + i - 1),
  );
  // A mean of 4 levels leaves room for the losses of converting and encoding HDR.
  const unlike = [];
  for (let index = 0; index < own.frameCount; index++) {
    const pixels = await pixelsAt(own, index);
    const [before, error, after] = sources
      .slice(index, index + 3)
      .map(
        (other) =>
          pixels.reduce((sum, value, i) => sum + Math.abs(value - other[i]), 0) / pixels.length,
      );
    const late =
      own.timeOf(index + 1) - original.timeOf(first + index + 1) + original.timeOf(first);
    if (error > Math.min(4, before + 0.2, after + 0.2) || Math.abs(late) > 1e-5)
      unlike.push({ index, before, error, after, late });
  }
  [own, original].forEach((video) => video.close());
  return unlike;
}

async function saved({ file, discard, ...result }, { inBrowser = false } = {}) {
  const [path, browser] = [await stage.save(file), inBrowser && (await numbersInBrowser(file))];
  await discard();
  return { ...result, path, name: file.name, browser };
}

/** A white box in the middle, or what the item's `fill` says. */
function draw(context, item, time) {
  context.fillStyle = item.fill ?? '#fff';
  context.fillRect(120 + time * (item.speed ?? 0), 80, 80, 40);
}

export const exporting = {
  draw,

  /** The asset for a test video, with clips from `{ id: [first frame, end frame] }`. */
  async asset(name, clips = {}) {
    const video = await openVideo(`/media/${name}`);
    const asset = Object.entries(clips).reduce(
      (whole, [id, [first, end]]) =>
        addClip(whole, { id, name: id, start: video.timeOf(first), end: video.timeOf(end) }),
      { ...(await createAsset(`/media/${name}`)), id: name },
    );
    video.close();
    return asset;
  },

  /** A sequence of the first video's size and rate. A video item's `frames` become its clip. */
  async sequence(items, fields = {}) {
    const videos = Map.groupBy(
      items.entries().filter(([, { asset }]) => asset),
      ([, { asset }]) => asset,
    );
    const assets = await Array.fromAsync(videos, ([name, entries]) =>
      exporting.asset(
        name,
        Object.fromEntries(
          entries
            .filter(([, { frames }]) => frames)
            .map(([i, { frames }]) => [`clip ${i}`, frames]),
        ),
      ),
    );
    const { width = 320, height = 180, frameRate = 30 } = assets[0] ?? {};
    const named = items.map((item, i) => ({
      id: `item ${i}`,
      at: 0,
      ...(item.frames && { clip: `clip ${i}` }),
      ...item,
    }));
    return { version: 1, width, height, frameRate, assets, items: named, ...fields };
  },

  async ofClip(name, frames, options) {
    const asset = await exporting.asset(name, frames ? { cut: frames } : {});
    const result = await exportClip(asset, { clip: frames && 'cut', ...options });
    const unlike =
      options?.againstSource && (await framesUnlike(result.file, asset.src, frames[0]));
    return { ...(await saved(result, options)), unlike };
  },

  async ofSequence(items, fields, options) {
    return saved(
      await exportSequence(await exporting.sequence(items, fields), { draw, ...options }),
      options,
    );
  },
};
