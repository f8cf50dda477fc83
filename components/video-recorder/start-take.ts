import type { Size } from '../../core/size.js';
import { browserProblem, record, takeSize } from '../../runtime/index.js';
import type { Canvas, RecordOptions, Take } from '../../runtime/index.js';
import type { Choices } from './choices.js';
import { audioNodes, openMicrophone, shareTab } from './devices.js';

/** A canvas, any other element, or null for the whole tab. */
export type Source = Canvas | Element | null;

export const isCanvas = (source: Source): source is Canvas => !!source && 'getContext' in source;

/** A canvas's own size, or the size of an element or the tab in device pixels. */
export function sizeOfSource(source: Source): Size {
  if (isCanvas(source)) return { width: source.width, height: source.height };
  const box = source?.getBoundingClientRect() ?? { width: innerWidth, height: innerHeight };
  const inDevicePixels = (length: number): number => Math.round(length * devicePixelRatio);
  return { width: inDevicePixels(box.width), height: inDevicePixels(box.height) };
}

/** Opens the devices that the user's choices need, and starts the take. They are released when it ends. */
export async function startTake(
  source: Source,
  choices: Choices,
  options: RecordOptions,
): Promise<Take> {
  const { fps, resolution, sound, pointer } = choices;
  const problem = browserProblem('encode');
  if (problem) throw problem;
  const devices = new AbortController();
  const { signal } = devices;
  try {
    const streams = [];
    if (!isCanvas(source)) {
      const size = takeSize(sizeOfSource(source), resolution);
      const sharing = { element: source ?? undefined, fps, size, audio: sound && !options.audio };
      streams.push(await shareTab(sharing, signal));
    }
    if (choices.microphone) streams.push(await openMicrophone(signal));
    const audio = audioNodes(sound ? [options.audio ?? []].flat() : [], streams, signal);
    const settings = { ...options, fps, resolution, audio };
    const take = isCanvas(source)
      ? await record(source, { ...settings, pointer })
      : await record(streams[0].getVideoTracks()[0], { ...settings, drawAt: undefined });
    // The last audio is still in transit when the take ends, so the devices stay open a little longer.
    take.addEventListener('end', () => setTimeout(() => devices.abort(), 200));
    return take;
  } catch (error) {
    devices.abort();
    throw error;
  }
}
