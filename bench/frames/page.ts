import { openVideo, usage } from 'framewell';
import { frameNumber } from '../support/frame-number.js';
import { useHardware } from '../support/hardware.js';
import { bareDecoding, READERS } from './readers.js';

const blobOf = async (name) => (await fetch(`/media/${name}`)).blob();

export const readerNames = () => Object.keys(READERS);

export const bare = async (name) => bareDecoding(await blobOf(name));

/** Asks for frames one after the other. The clock never stops, so no reader gets idle time. */
export async function read(reader, name, frames, hardware) {
  if (hardware) useHardware();
  // The middle of a frame, where no reader's rounding can pick a neighbour.
  const times = frames.map((frame) => (frame + 0.5) / 30);
  const frameAt = await READERS[reader](await blobOf(name), times);
  let wrong = 0;
  const start = performance.now();
  for (const [i, time] of times.entries()) {
    const frame = await frameAt(time);
    if (!frame || (await frameNumber(frame)) !== frames[i]) wrong++;
    frame?.close();
  }
  return { ms: (performance.now() - start) / frames.length, wrong };
}

let video;

export async function firstFrame(name) {
  const start = performance.now();
  video = await openVideo(`/media/${name}`);
  (await video.frameAt(0)).close();
  return performance.now() - start;
}

/** Walks the open video backwards, which fills the cache. Returns the most that it held. */
export async function fillCache() {
  let most = 0;
  for (let frame = video.frameCount - 1; frame > video.frameCount - 900; frame--) {
    (await video.frameAt(frame / 30)).close();
    most = Math.max(most, (await usage()).bytes);
  }
  return most;
}

/** Plays the open video forwards, which leaves a decoder at work and the cache empty. */
export async function warmUp() {
  for (let frame = 0; frame < 60; frame++) (await video.frameAt(frame / 30)).close();
}
