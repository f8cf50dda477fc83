import { define } from '../foundation/element.js';
import { VideoTab } from './video-tab.js';

define('video-tab', VideoTab);

export { VideoTab };
export type { AssetChange } from './edits.js';
export type { VideoTabStrings } from './strings.js';
export type { VideoTabEventMap } from './video-tab.js';

declare global {
  interface HTMLElementTagNameMap {
    'video-tab': VideoTab;
  }
}
