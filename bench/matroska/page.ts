import { VIEWERS } from '../drag/viewers.js';

export { viewerNames } from '../drag/page.js';

/** Opens a URL, or else the file in the page's input. */
export async function open(viewer, url) {
  const start = performance.now();
  await VIEWERS[viewer](url || document.querySelector('input').files[0], 30, () => {});
  return performance.now() - start;
}
