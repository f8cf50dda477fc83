import { define } from '../foundation/element.js';
import { VideoRecorder } from './video-recorder.js';

define('video-recorder', VideoRecorder);

export { VideoRecorder };
export type { VideoRecorderStrings } from './strings.js';
export type { VideoRecorderEventMap } from './video-recorder.js';

declare global {
  interface HTMLElementTagNameMap {
    'video-recorder': VideoRecorder;
  }
}
