import { html, type LitElement, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { icon } from '../foundation/icons.js';
import type { Deliveries, Delivery } from './deliveries.js';
import { deliveryView, type DeliveryAction } from './delivery-view.js';
import type { VideoRecorderStrings } from './strings.js';

/** The list of finished takes, with the button that folds it away. */
export class TakeList {
  readonly #host: LitElement;
  readonly #deliveries: Deliveries;
  #folded = false;
  /** The one that the user is being asked about, before it is discarded. */
  #confirming?: Delivery;

  constructor(host: LitElement, deliveries: Deliveries) {
    this.#host = host;
    this.#deliveries = deliveries;
  }

  get shows(): boolean {
    return !this.#folded && this.#deliveries.list.length > 0;
  }

  unfold(): void {
    this.#folded = false;
    this.#host.requestUpdate();
  }

  button(hidden: boolean, strings: VideoRecorderStrings): TemplateResult {
    const { length } = this.#deliveries.list;
    const toggle = (): void => {
      this.#folded = !this.#folded;
      this.#host.requestUpdate();
    };
    return html`<button
      part="button"
      class="outlined takes"
      aria-label=${strings.takeCount(length)}
      aria-expanded=${!this.#folded}
      ?hidden=${hidden || length === 0}
      @click=${toggle}
    >
      ${icon('film')} ${length}
    </button>`;
  }

  view(hidden: boolean, strings: VideoRecorderStrings): TemplateResult {
    const row = (delivery: Delivery): TemplateResult => {
      const act = (action: DeliveryAction): void => void this.#act(delivery, action);
      return deliveryView(delivery, delivery === this.#confirming, act, strings);
    };
    return html`<ul aria-label=${strings.takes} ?hidden=${hidden}>
      ${repeat(this.#deliveries.list, ({ take }) => take.id, row)}
    </ul>`;
  }

  async #act(delivery: Delivery, action: DeliveryAction): Promise<void> {
    const host = this.#host;
    const asks = action === 'discard' && this.#confirming !== delivery;
    this.#confirming = asks ? delivery : undefined;
    host.requestUpdate();
    if (asks) {
      // The focus goes to the safe answer.
      await host.updateComplete;
      return host.renderRoot.querySelector<HTMLElement>('li .cancel')?.focus();
    }
    if (action === 'cancel') return;
    host.focus();
    await this.#deliveries[action === 'recover' || action === 'retry' ? 'deliver' : action](
      delivery,
    );
  }
}
