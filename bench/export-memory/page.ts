import { createAsset, exportSequence } from 'framewell';

/** Exports the start of a video as 30 s cuts, each with a fade, over music. */
export async function exportMinutes(url, minutes) {
  const asset = await createAsset(url);
  const cuts = Array.from({ length: minutes * 2 }, (_, i) => ({
    id: `${i}`,
    asset: asset.id,
    at: i * 30,
    length: 30,
    offset: i * 29.9,
    fadeIn: 0.3,
  }));
  const music = {
    id: 'music',
    kind: 'audio',
    src: url.replace(/[^/]*$/, 'music-hour.m4a'),
    at: 0,
    length: minutes * 60,
    volume: 0.3,
  };
  const { width, height, frameRate } = asset;
  const start = performance.now();
  const { file, frames, discard } = await exportSequence({
    version: 1,
    width,
    height,
    frameRate,
    assets: [asset],
    items: [...cuts, music],
  });
  const result = { frames, bytes: file.size, seconds: (performance.now() - start) / 1000 };
  await discard();
  return result;
}
