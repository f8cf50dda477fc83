import { html, type TemplateResult } from 'lit';
import type { Take } from '../../runtime/index.js';
import { icon, type IconName } from '../foundation/icons.js';
import { formatTime } from '../foundation/time-text.js';
import type { VideoRecorderStrings } from './strings.js';

/** The red dot, the time, pause and stop. */
export function barView(
  take: Take,
  togglePause: () => void,
  stop: () => void,
  strings: VideoRecorderStrings,
): TemplateResult {
  const { paused, ended, time } = take;
  const button = (name: string, label: string, symbol: IconName, act: () => void): TemplateResult =>
    html`<button
      part="button"
      class=${name}
      title=${label}
      aria-label=${label}
      ?hidden=${ended}
      @click=${act}
    >
      ${icon(symbol)}
    </button>`;
  return html`
    <span part="dot" class=${paused || ended ? 'still' : ''}></span>
    <span part="time" role="timer" aria-label=${ended ? strings.finishing : strings.elapsed(time)}>
      ${ended ? strings.finishing : formatTime(Math.floor(time), 0)}
    </span>
    ${button('pause', strings[paused ? 'resume' : 'pause'], paused ? 'record' : 'pause', togglePause)}
    ${button('stop', strings.stop, 'stop', stop)}
  `;
}
