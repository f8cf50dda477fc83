import { html, nothing, type TemplateResult } from 'lit';
import type { StoredTake } from '../../runtime/index.js';
import type { Delivery } from './deliveries.js';
import type { VideoRecorderStrings } from './strings.js';

export type DeliveryAction =
  'recover' | 'upload' | 'retry' | 'download' | 'discard' | 'cancel' | 'dismiss';

/** The buttons for each state. Discard comes last, so that the confirmation's Cancel appears in its place. */
const ACTIONS: Record<Delivery['state'], DeliveryAction[]> = {
  found: ['recover', 'discard'],
  unfinished: ['retry', 'discard'],
  uploading: ['download', 'cancel'],
  cancelled: ['retry', 'download', 'discard'],
  failed: ['retry', 'download', 'discard'],
  converting: ['dismiss'],
  saved: ['dismiss'],
  unconverted: ['dismiss'],
  downloaded: ['upload', 'download', 'dismiss'],
  kept: ['upload', 'download', 'discard'],
  held: ['retry', 'dismiss'],
  gone: ['dismiss'],
};

export function deliveryView(
  delivery: Delivery,
  { confirming, hasLibrary }: { confirming: boolean; hasLibrary: boolean },
  act: (action: DeliveryAction) => void,
  strings: VideoRecorderStrings,
): TemplateResult {
  const { take, state, progress, error, notes } = delivery;
  const name = 'file' in take ? take.file.name : (take.name ?? strings.defaultName);
  const offered = ACTIONS[state].filter((action) => hasLibrary || action !== 'upload');
  const actions: DeliveryAction[] = confirming ? ['discard', 'cancel'] : offered;
  const button = (action: DeliveryAction): TemplateResult =>
    html`<button
      part="button"
      class="worded ${action} ${confirming && action === 'discard' ? 'dangerous' : 'outlined'}"
      aria-label=${strings.actionOn(strings[action], name)}
      @click=${() => act(action)}
    >
      ${strings[action]}
    </button>`;

  return html`<li part="take" data-id=${take.id}>
    <div part="name" title=${name}>${name}</div>
    <div part="status" class=${error || confirming ? 'alarming' : ''}>
      ${confirming ? strings.confirmDiscard : statusOf(delivery, strings)}
    </div>
    ${notes.map((note) => html`<p part="warning">${note}</p>`)}
    ${state === 'uploading' || state === 'converting' ? html`<progress aria-label=${name} .value=${progress}></progress>` : nothing}
    <div class="actions">${actions.map(button)}</div>
  </li>`;
}

export function statusOf(
  { take, state, progress, error, expires }: Delivery,
  strings: VideoRecorderStrings,
): string {
  const reason = error && strings.errorText(error);
  switch (state) {
    case 'found':
      return reason ?? strings.found((take as StoredTake).duration);
    case 'uploading':
    case 'converting':
      return strings[state](progress);
    case 'failed':
      return reason!;
    case 'unfinished':
    case 'unconverted':
      return strings[state](reason!);
    case 'kept':
      return reason ?? strings.kept(expires!);
    case 'cancelled':
    case 'saved':
    case 'downloaded':
    case 'held':
    case 'gone':
      return reason ?? strings[state];
  }
}
