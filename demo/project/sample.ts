import { addClip, createAsset, setKey, type VideoAsset } from 'framewell';
import { newMusic, newTitle, newVideoItem, SPEEDS } from './edits.js';
import { EMPTY, type Item, type Project } from './project.js';

/** The project that a first visit opens. scripts/footage.mjs makes its files. */
export async function sampleProject(): Promise<Project> {
  const cut = async (name: string, clip: string, start: number, end: number): Promise<VideoAsset> =>
    addClip(await createAsset(`media/${name.toLowerCase()}.mp4`, { name }), {
      id: 'best',
      name: clip,
      start,
      end,
    });
  const assets = await Promise.all([
    cut('Dive', 'Descent', 1, 8),
    cut('Ridges', 'Sunrise', 0, 5),
    cut('Tunnel', 'Rush', 0, 4),
  ]);
  const [dive, ridges, tunnel] = assets.map((asset) => newVideoItem(EMPTY, asset, 'best'));
  const rush = { ...tunnel, at: 7.5, length: 3 };
  const items: Item[] = [
    { ...ridges, length: 4.5, fadeIn: 0.6, look: 'vignette' },
    { ...dive, at: 3.5, length: 4.5, volume: 0.3 },
    { ...rush, curve: SPEEDS.Ramp(rush, 3.9) },
    {
      ...ridges,
      id: 'again',
      track: 1,
      at: 10,
      length: 3,
      fadeIn: 0.5,
      fadeOut: 1,
      tint: '#9fb4ff',
      curve: setKey(setKey([], { at: 0, time: 4.9 }), { at: 3, time: 3.4 }),
    },
    { ...newTitle(0.8), length: 2.4, text: 'Beyond the last ridge', size: 0.08 },
    { ...newTitle(5), text: 'it never ends', size: 0.08 },
    { ...newTitle(10.4), length: 2.6, text: 'DEEP FIELD', size: 0.16, fadeOut: 1 },
    { ...newMusic('Theme', 'media/theme.ogg', 13), soundOut: 2 },
  ];
  return { version: 1, name: 'Deep Field', assets, items };
}
