import { frameNumber } from '../support/frame-number.js';
import { useHardware } from '../support/hardware.js';
import { VIEWERS } from './viewers.js';

/** A viewer that has no picture by then counts as showing none. */
const LIMIT_MS = 15_000;
const timeUp = () => new Promise((resolve) => setTimeout(resolve, LIMIT_MS));
const nextDraw = () => new Promise(requestAnimationFrame);

export const viewerNames = () => Object.keys(VIEWERS);

/** The time that a viewer takes to its first picture, in milliseconds. */
export async function open(viewer, url) {
  const start = performance.now();
  const show = await Promise.race([VIEWERS[viewer](url, 30, () => {}), timeUp()]);
  return show ? performance.now() - start : null;
}

/** Drags across nearly the whole video and most of the way back, and calls `draw` with the time at each draw. */
export async function dragFor({ seconds, duration, rate }, draw) {
  const start = await nextDraw();
  for (let now = start; now - start < seconds * 1000; now = await nextDraw()) {
    const place = duration * (1 / 2 - (14 / 30) * Math.cos((1.1 * (now - start)) / 1000));
    // The middle of a frame, where no reader's rounding can pick a neighbour.
    draw((Math.floor(place * rate) + 0.5) / rate);
  }
}

/** Drags for about five seconds, and lets go. */
export async function drag(viewer, { url, blob, hardware, duration, rate, seconds }) {
  if (hardware) useHardware();
  const source = blob ? document.querySelector('input').files[0] : url;
  let onPicture = () => {};
  const show = await Promise.race([VIEWERS[viewer](source, rate, () => onPicture()), timeUp()]);
  if (!show) return { pictures: 0, behind: null, exactMs: null, wrong: 0 };

  const checks = [];
  const distances = [];
  let time;
  let last = 0;
  let movedAt;
  await dragFor({ seconds, duration, rate }, (next) => {
    time = next;
    movedAt = performance.now();
    const { frame, index } = show(time);
    distances.push(Math.abs((index + 0.5) / rate - time));
    if (index === last) return;
    last = index;
    checks.push(frameNumber(frame).then((number) => number === index % (10 * rate)));
  });

  const exact = new Promise((resolve) => {
    onPicture = () => show(time).exact && resolve(performance.now() - movedAt);
    onPicture();
  });
  return {
    exactMs: viewer.includes('keyframes')
      ? null
      : ((await Promise.race([exact, timeUp()])) ?? null),
    pictures: checks.length / seconds,
    behind: distances.reduce((a, b) => a + b) / distances.length,
    wrong: (await Promise.all(checks)).filter((right) => !right).length,
  };
}
