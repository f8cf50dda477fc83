import { html, nothing, type TemplateResult } from 'lit';
import type { Delivery } from './deliveries.js';
import type { VideoRecorderStrings } from './strings.js';

export type DeliveryAction = 'recover' | 'retry' | 'download' | 'discard' | 'cancel' | 'dismiss';

const ACTIONS: Record<Delivery['state'], DeliveryAction[]> = {
  found: ['recover', 'discard'],
  uploading: [],
  converting: [],
  failed: ['retry', 'download'],
  saved: ['dismiss'],
  downloaded: ['download', 'dismiss'],
  unconverted: ['dismiss'],
  gone: ['dismiss'],
};

export function deliveryView(
  delivery: Delivery,
  confirming: boolean,
  act: (action: DeliveryAction) => void,
  strings: VideoRecorderStrings,
): TemplateResult {
  const { take, state, progress, error, notes } = delivery;
  const { name } = take.file;
  const actions: DeliveryAction[] = confirming ? ['cancel', 'discard'] : ACTIONS[state];
  const button = (action: DeliveryAction): TemplateResult =>
    html`<button
      part="button"
      class="worded ${action} ${confirming && action === 'discard' ? 'dangerous' : 'outlined'}"
      aria-label=${strings.actionOn(strings[action], name)}
      @click=${() => act(action)}
    >
      ${strings[action]}
    </button>`;

  return html`<li part="take">
    <div part="name" title=${name}>${name}</div>
    <div part="status" class=${error ? 'alarming' : ''}>
      ${confirming ? strings.confirmDiscard : statusOf(delivery, strings)}
    </div>
    ${notes.map((note) => html`<p part="warning">${note}</p>`)}
    ${actions.length === 0 ? html`<progress aria-label=${name} .value=${progress}></progress>` : nothing}
    <div class="actions">${actions.map(button)}</div>
  </li>`;
}

export function statusOf(
  { take, state, progress, error }: Delivery,
  strings: VideoRecorderStrings,
): string {
  switch (state) {
    case 'found':
      return strings.found(take.duration);
    case 'uploading':
    case 'converting':
      return strings[state](progress);
    case 'failed':
      return strings.errorText(error!);
    case 'unconverted':
      return strings.unconverted(strings.errorText(error!));
    case 'saved':
    case 'downloaded':
    case 'gone':
      return strings[state];
  }
}
