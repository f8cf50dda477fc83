import { define } from '../foundation/element.js';
import { VideoPicker } from './video-picker.js';

define('video-picker', VideoPicker);

export { VideoPicker };
export type { VideoPickerStrings } from './strings.js';
export type { VideoPickerEventMap } from './video-picker.js';

declare global {
  interface HTMLElementTagNameMap {
    'video-picker': VideoPicker;
  }
}
