import { define } from '../foundation/define.js';
import { VideoTab } from './video-tab.js';

define('video-tab', VideoTab);

export { VideoTab };

declare global {
  interface HTMLElementTagNameMap {
    'video-tab': VideoTab;
  }
}
