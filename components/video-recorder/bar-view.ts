import { html, type TemplateResult } from 'lit';
import type { Take } from '../../runtime/index.js';
import { icon } from '../foundation/icons.js';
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
  const pause = paused ? strings.resume : strings.pause;
  return html`
    <span part="dot" class=${paused || ended ? 'still' : ''}></span>
    <span part="time" role="timer" aria-label=${ended ? strings.finishing : strings.elapsed(time)}>
      ${ended ? strings.finishing : formatTime(Math.floor(time), 0)}
    </span>
    <button
      part="button"
      class="pause"
      title=${pause}
      aria-label=${pause}
      ?hidden=${ended}
      @click=${togglePause}
    >
      ${icon(paused ? 'record' : 'pause')}
    </button>
    <button
      part="button"
      class="stop"
      title=${strings.stop}
      aria-label=${strings.stop}
      ?hidden=${ended}
      @click=${stop}
    >
      ${icon('stop')}
    </button>
  `;
}
