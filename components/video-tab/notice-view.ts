import { html, nothing, type TemplateResult } from 'lit';
import { isOutage, type FramewellError } from '../../core/errors.js';
import { icon } from '../foundation/icons.js';
import type { VideoTabStrings } from './strings.js';
import type { Transport } from './transport.js';

const WORTH_RETRYING = ['refused', 'not-found', 'worker-failed', 'file-changed'];

/** What stands in place of the picture while no video is open. */
export function noticeView(
  state: 'empty' | 'loading' | FramewellError,
  strings: VideoTabStrings,
  retry: () => void,
): TemplateResult {
  if (state === 'loading') {
    return html`<div part="notice" class="notice loading" role="status">
      <div class="spinner"></div>
      <p>${strings.loading}</p>
    </div>`;
  }
  if (state === 'empty') {
    return html`<div part="notice" class="notice">
      ${icon('film')}<strong>${strings.emptyTitle}</strong>
      <p>${strings.emptyText}</p>
    </div>`;
  }
  const mayPass = isOutage(state) || WORTH_RETRYING.includes(state.code);
  return html`<div part="notice" class="notice" role="alert">
    ${icon('warning')}<strong>${strings.errorTitle}</strong>
    <p>${strings.errorText(state)}</p>
    <button part="button" class="primary worded" ?hidden=${!mayPass} @click=${retry}>
      ${strings.retry}
    </button>
  </div>`;
}

/** Says that the picture is not yet the playhead's exact frame. */
export function pendingView(
  { standIn, frame }: Transport,
  strings: VideoTabStrings,
): TemplateResult | typeof nothing {
  if (!standIn) return nothing;
  const text = standIn.preview ? strings.previewOf(standIn.frame!) : strings.loadingFrame(frame);
  return html`<p part="pending" class=${standIn.preview ? '' : 'stale'}>${text}</p>`;
}
