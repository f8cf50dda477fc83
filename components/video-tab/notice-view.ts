import { html, nothing, type TemplateResult } from 'lit';
import { isOutage, type FramewellError } from '../../core/errors.js';
import { icon } from '../foundation/icons.js';
import type { Saving } from './saving.js';
import type { VideoTabStrings } from './strings.js';
import type { Transport } from './transport.js';

const WORTH_RETRYING = ['refused', 'not-found', 'worker-failed', 'file-changed'];

/** The notice that the stage shows while no video is open. */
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
  const canRetry = isOutage(state) || WORTH_RETRYING.includes(state.code);
  return html`<div part="notice" class="notice" role="alert">
    ${icon('warning')}<strong>${strings.errorTitle}</strong>
    <p>${strings.errorText(state)}</p>
    <button part="button" class="primary worded" ?hidden=${!canRetry} @click=${retry}>
      ${strings.retry}
    </button>
  </div>`;
}

/** The label that is shown until the playhead's exact frame has been decoded. */
export function pendingView(
  { pending, frame }: Transport,
  strings: VideoTabStrings,
): TemplateResult | typeof nothing {
  if (!pending) return nothing;
  const text = pending.preview ? strings.previewOf(pending.frame!) : strings.loadingFrame(frame);
  return html`<p part="pending" class=${pending.preview ? '' : 'stale'}>${text}</p>`;
}

export function exportingView(
  { exporting }: Saving,
  strings: VideoTabStrings,
): TemplateResult | typeof nothing {
  if (!exporting) return nothing;
  return html`<div part="exporting">
    <label>${strings.exporting} <progress value=${exporting.progress}></progress></label>
    <button part="button" class="worded" @click=${exporting.cancel}>${strings.cancelExport}</button>
  </div>`;
}
