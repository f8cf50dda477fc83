import { html, nothing, type TemplateResult } from 'lit';
import { isPending, type VideoRecord } from '../../core/video-record.js';
import { icon } from '../foundation/icons.js';
import type { VideoPickerStrings } from './strings.js';
import type { Upload, UploadQueue } from './uploads.js';

export interface VideoRow {
  video: VideoRecord;
  poster?: HTMLCanvasElement;
  confirming: boolean;
  /** The confirmation question that is shown before the video is deleted. */
  question: string;
  use: () => void;
  convert: () => void;
  download: () => void;
  setConfirming: (open: boolean) => void;
  remove: () => void;
}

type RowAction = 'use' | 'convert' | 'retry' | 'download' | 'remove' | 'cancel' | 'dismiss';

const TEXT_BUTTON = 'worded outlined';

/** Returns a function that makes a row's buttons. A button with no `classes` shows an icon instead of text. */
function buttonFor(strings: VideoPickerStrings, name: string) {
  return (action: RowAction, onClick: () => void, classes = TEXT_BUTTON): TemplateResult => html`
    <button
      part="button"
      class="${classes} ${action}"
      aria-label=${strings.actionOn(strings[action], name)}
      title=${classes ? nothing : strings[action]}
      @click=${onClick}
    >
      ${classes ? strings[action] : icon(action as 'download' | 'remove')}
    </button>
  `;
}

interface RowContent {
  id?: string;
  name: string;
  poster: unknown;
  status: string;
  alarming: boolean;
  warning?: string;
  progress?: number;
  actions: unknown;
}

function rowView(content: RowContent): TemplateResult {
  const { id, name, poster, status, alarming, warning, progress, actions } = content;
  return html`<li part="row" data-id=${id ?? nothing}>
    <div part="poster" aria-hidden="true">${poster}</div>
    <div class="text">
      <bdi part="name" title=${name}>${name}</bdi>
      <span part="status" class=${alarming ? 'alarming' : ''}>${status}</span>
      ${warning ? html`<span part="warning">${warning}</span>` : nothing}
      ${progress === undefined ? nothing : html`<progress aria-label=${name} value=${progress}></progress>`}
    </div>
    <div class="actions">${actions}</div>
  </li>`;
}

export function videoRowView(row: VideoRow, strings: VideoPickerStrings): TemplateResult {
  const { id, name, state, progress, error, warning, info } = row.video;
  const button = buttonFor(strings, name);
  const statuses = {
    ready: info ? strings.facts(info) : '',
    waiting: strings.waiting,
    converting: strings.converting(progress),
    kept: strings.kept,
    failed: strings.failed(error ?? ''),
  };
  const main: Partial<Record<typeof state, TemplateResult>> = {
    ready: button('use', row.use),
    kept: button('convert', row.convert),
    failed: button('retry', row.convert),
  };
  const question = html`<div class="actions" role="group" aria-label=${row.question}>
    ${button('remove', row.remove, 'worded dangerous')}
    ${button('cancel', () => row.setConfirming(false))}
  </div>`;
  return rowView({
    id,
    name,
    poster: row.poster ?? icon(state === 'failed' ? 'warning' : 'film'),
    status: row.confirming ? row.question : statuses[state],
    alarming: row.confirming || state === 'failed',
    warning: warning && strings.warning(warning),
    progress: isPending(row.video) ? progress : undefined,
    actions: row.confirming
      ? question
      : html`${main[state]} ${button('download', row.download, '')}
        ${button('remove', () => row.setConfirming(true), '')}`,
  });
}

export function uploadRowView(
  upload: Upload,
  uploads: UploadQueue,
  strings: VideoPickerStrings,
): TemplateResult {
  const { file, error, progress } = upload;
  const button = buttonFor(strings, file.name);
  const remove = (): void => uploads.remove(upload);
  const stage = progress === undefined ? strings.waiting : strings.uploading(progress);
  return rowView({
    name: file.name,
    poster: icon(error ? 'warning' : 'upload'),
    status: error ? strings.errorText(error) : stage,
    alarming: error !== undefined,
    progress: error ? undefined : (progress ?? 0),
    actions: error
      ? [button('retry', () => uploads.retry(upload)), button('dismiss', remove)]
      : button('cancel', remove),
  });
}
