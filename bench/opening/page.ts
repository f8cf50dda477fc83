import { VideoTab } from 'framewell/elements';

export { open, viewerNames } from '../drag/page.js';

/** Milliseconds from adding a tab until every thumbnail and all of the waveform are painted. */
export async function fillTab(src) {
  const start = performance.now();
  const tab = document.body.appendChild(Object.assign(new VideoTab(), { src }));
  const find = (selector) => tab.shadowRoot?.querySelector(selector);
  function isComplete() {
    const [strip, wave] = [find('[part=track] canvas'), find('[part=waveform] path')];
    if (!strip?.clientWidth) return false;
    const { data } = strip.getContext('2d').getImageData(0, strip.height >> 1, strip.width, 1);
    // Thumbnails are a pixel apart, and the tone is never silent for as long as a column lasts.
    const isPainted = (x) => data[4 * x + 3] + data[4 * x + 7] > 0;
    const heights =
      wave
        .getAttribute('d')
        .match(/-[\d.]+/g)
        ?.slice(0, -1) ?? [];
    const columns = [...Array(strip.width - 1).keys()];
    return (
      columns.every(isPainted) && heights.length > 0 && heights.every((height) => height < -0.03)
    );
  }
  while (!isComplete()) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}
