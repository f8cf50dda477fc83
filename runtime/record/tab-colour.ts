// Without a graphics card, Chrome converts a captured tab as BT.601 but labels it BT.709, which darkens a strong green
// by a tenth. No API reports this, so a swatch of a known colour is shown and measured.

import { TrackFrames } from './track-frames.js';

const SWATCH = {
  position: 'fixed',
  inset: '0 auto auto 0',
  width: 'max(12px, 2vmax)',
  height: 'max(12px, 2vmax)',
  padding: '0',
  border: '0',
  background: 'rgb(40 200 40)',
};
/** The swatch's Y, U and V when the frames are mislabelled (`true`) and when they are not. */
const READINGS = { true: [131, 81, 69], false: [149, 74, 64] };
const TIMEOUT_MS = 500;

let known: boolean | undefined;

/** Whether a track's frames are BT.601 despite their label. This is measured once, on a capture of the whole tab. */
export async function isMislabelled(track: MediaStreamTrack): Promise<boolean> {
  if (track.getSettings().displaySurface !== 'browser') return false;
  return (known ??= await measureSwatch(track)) ?? false;
}

/**
 * Checks the colours of a track that shows this whole tab. `record` does that by itself, but cannot
 * once the track has been through `restrictTo` or `cropTo`. So call this before either.
 */
export async function calibrateTabCapture(track: MediaStreamTrack): Promise<void> {
  await isMislabelled(track);
}

async function measureSwatch(track: MediaStreamTrack): Promise<boolean | undefined> {
  const swatch = Object.assign(document.createElement('div'), { popover: 'manual' });
  Object.assign(swatch.style, SWATCH);
  document.documentElement.appendChild(swatch).showPopover();
  // Reads a clone, because `restrictTo` never resolves on a track whose only reader has been cancelled.
  const copy = track.clone();
  const frames = new TrackFrames(copy);
  const timer = setTimeout(() => frames.close(), TIMEOUT_MS);
  let found: boolean | undefined;
  for (let next; (next = await frames.next());) {
    const { frame } = next;
    const seen = await readCorner(frame).finally(() => frame.close());
    // The take must not begin before the swatch has gone.
    if (found !== undefined && seen === undefined) break;
    if ((found ??= seen) !== undefined) swatch.remove();
  }
  clearTimeout(timer);
  frames.close();
  copy.stop();
  swatch.remove();
  return found;
}

async function readCorner(frame: VideoFrame): Promise<boolean | undefined> {
  if (frame.format !== 'I420' || frame.colorSpace.matrix !== 'bt709') return undefined;
  const { x, y } = frame.visibleRect!;
  const bytes = new Uint8Array(6);
  await frame.copyTo(bytes, { rect: { x: x + 2, y: y + 2, width: 2, height: 2 } });
  return [true, false].find((answer) =>
    READINGS[`${answer}`].every((level, plane) => Math.abs(bytes[3 + plane] - level) <= 2),
  );
}
