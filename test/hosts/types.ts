import type { Scene } from 'framewell';
import 'framewell/elements';
import 'framewell/svelte';
import type { SvelteHTMLElements } from 'svelte/elements';

export const scene: Scene = { canvas: new OffscreenCanvas(16, 16), draw: () => true };

// @ts-expect-error A scene draws no text.
export const wrongScene: Scene = { ...scene, draw: () => 'text' };

export const inSvelte: SvelteHTMLElements['video-tab'] = {
  hideFields: true,
  onchange: ({ detail }) => detail.after.clips,
  // @ts-expect-error A time is a number.
  time: '1',
};
