import { html, type LitElement, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { icon } from '../foundation/icons.js';
import { singleClicks } from '../foundation/single-clicks.js';
import type { Deliveries, Delivery } from './deliveries.js';
import { deliveryView, type DeliveryAction } from './delivery-view.js';
import type { VideoRecorderStrings } from './strings.js';

/** The list of finished takes, with the button that folds it away. */
export class TakeList {
  readonly #host: LitElement;
  readonly #deliveries: Deliveries;
  /** Whether the user has opened or closed the list. Until then, it is open unless all its takes are in state `kept`. */
  #open?: boolean;
  /** The take whose discard is waiting for confirmation. */
  #confirming?: Delivery;

  constructor(host: LitElement, deliveries: Deliveries) {
    this.#host = host;
    this.#deliveries = deliveries;
  }

  get isOpen(): boolean {
    const { list } = this.#deliveries;
    return list.length > 0 && (this.#open ?? list.some(({ state }) => state !== 'kept'));
  }

  resetOpen(): void {
    this.#open = undefined;
    this.#host.requestUpdate();
  }

  button(hidden: boolean, strings: VideoRecorderStrings): TemplateResult {
    const { length } = this.#deliveries.list;
    const toggle = (): void => {
      this.#open = !this.isOpen;
      this.#host.requestUpdate();
    };
    return html`<button
      part="button"
      class="outlined takes"
      aria-label=${strings.takeCount(length)}
      aria-expanded=${this.isOpen}
      ?hidden=${hidden || length === 0}
      @click=${toggle}
    >
      ${icon('film')} ${length}
    </button>`;
  }

  view(hidden: boolean, strings: VideoRecorderStrings): TemplateResult {
    const row = (delivery: Delivery): TemplateResult => {
      const act = (action: DeliveryAction): void => void this.#act(delivery, action);
      const confirming = delivery === this.#confirming;
      const { hasLibrary } = this.#deliveries;
      return deliveryView(delivery, { confirming, hasLibrary }, act, strings);
    };
    const rank = ({ state }: Delivery): number => Number(state === 'kept');
    const rows = this.#deliveries.list.toSorted((a, b) => rank(a) - rank(b));
    return html`<ul aria-label=${strings.takes} ?hidden=${hidden} @click=${singleClicks}>
      ${repeat(rows, ({ take }) => take.id, row)}
    </ul>`;
  }

  async #act(delivery: Delivery, action: DeliveryAction): Promise<void> {
    const host = this.#host;
    const wasConfirming = this.#confirming === delivery;
    const needsConfirming = action === 'discard' && !wasConfirming;
    this.#confirming = needsConfirming ? delivery : undefined;
    host.requestUpdate();
    if (needsConfirming || (wasConfirming && action === 'cancel')) {
      // Opening the confirmation focuses Cancel, and cancelling it focuses Discard again.
      await host.updateComplete;
      const button = `[data-id="${CSS.escape(delivery.take.id)}"] .${needsConfirming ? 'cancel' : 'discard'}`;
      return host.renderRoot.querySelector<HTMLElement>(button)?.focus();
    }
    host.focus();
    const delivers = action === 'recover' || action === 'upload' || action === 'retry';
    await this.#deliveries[delivers ? 'deliver' : action](delivery);
  }
}
